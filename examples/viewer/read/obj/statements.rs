//! The text of an OBJ or MTL file, as statements.

use crate::read::folder::without_utf8_mark;

pub struct Statement {
    /// The line that it ends on, counted from one.
    pub line: usize,
    pub text: String,
}

impl Statement {
    pub fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// What follows the keyword, such as a name, which may hold spaces or a `#`.
    pub fn rest(&self) -> &str {
        let rest = &self.text[self.keyword().len()..];
        rest.split(" # ").next().unwrap_or_default().trim()
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.rest().split('#').next().unwrap_or_default().split_whitespace()
    }

    /// The numbers that follow the keyword, up to the first word that is not one.
    pub fn numbers(&self) -> Vec<f32> {
        self.words().map_while(|word| word.parse().ok()).collect()
    }

    /// For a message.
    pub fn place(&self) -> String {
        format!("line {} ({:?})", self.line, self.text.chars().take(60).collect::<String>())
    }
}

/// Only names and comments hold anything but ASCII, so a wrong guess at an 8-bit encoding does little harm.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let latin_1 = || without_utf8_mark(bytes).iter().copied().map(char::from).collect();
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => str::from_utf8(without_utf8_mark(bytes)).map_or_else(|_| latin_1(), str::to_owned),
    };
    text.replace("\r\n", "\n")
}

pub fn statements(text: &str) -> impl Iterator<Item = Statement> {
    let mut lines = text.split(['\n', '\r']).zip(1..);
    std::iter::from_fn(move || {
        let (text, line) = lines.next()?;
        let mut statement = Statement { line, text: text.trim().to_owned() };
        // Elsewhere a backslash is more likely the end of a Windows path.
        while statement.text.ends_with('\\') && matches!(statement.keyword(), "v" | "vt" | "vn" | "f") {
            statement.text.pop();
            let Some((more, line)) = lines.next() else { break };
            statement.text.push(' ');
            statement.text.push_str(more.trim());
            statement.line = line;
        }
        Some(statement)
    })
}
