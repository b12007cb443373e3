//! The lines of an OBJ or MTL file, as people write them.

/// Each line's keyword and the rest of it. One that is continued is followed by empty ones, so that they keep their numbers.
pub fn statements(text: &str) -> Vec<(&str, String)> {
    let mut statements: Vec<(&str, String)> = Vec::new();
    let mut continued: Option<usize> = None;
    for line in text.lines().flat_map(|line| line.split('\r')) {
        // A name may hold a `#`.
        let line = line.split(" # ").next().unwrap_or_default().trim();
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let index = continued.unwrap_or(statements.len());
        statements.push(if continued.is_some() { ("", String::new()) } else { (keyword, String::new()) });
        let (keyword, whole) = &mut statements[index];
        whole.push_str(if continued.is_some() { line } else { rest.trim() });
        // Elsewhere a backslash is more likely the end of a Windows path.
        continued = (whole.ends_with('\\') && matches!(*keyword, "v" | "vt" | "vn" | "f")).then_some(index);
        if continued.is_some() {
            whole.replace_range(whole.len() - 1.., " ");
        }
    }
    statements
}

pub fn words_of(rest: &str) -> impl Iterator<Item = &str> + Clone {
    rest.split('#').next().unwrap_or_default().split_whitespace()
}

/// As far as the first word that is no number.
pub fn numbers_of(rest: &str) -> impl Iterator<Item = &str> + Clone {
    words_of(rest).take_while(|word| word.parse::<f32>().is_ok())
}

/// For a message. `index` counts from zero.
pub fn place_of(index: usize, (keyword, rest): &(&str, String)) -> String {
    format!("line {} ({:?})", index + 1, format!("{keyword} {rest}").chars().take(60).collect::<String>())
}
