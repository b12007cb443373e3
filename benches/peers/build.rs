//! Compiles Jolt and Recast Navigation, from the crates that carry their source, with the wrappers in `cpp`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The processor features that Jolt's own build turns on for x86-64.
const JOLT_FEATURES: [&str; 6] = ["-mavx2", "-mbmi", "-mpopcnt", "-mlzcnt", "-mf16c", "-mfma"];

fn main() -> Outcome<()> {
    println!("cargo::rerun-if-changed=cpp");
    let metadata = cargo_metadata::MetadataCommand::new().exec()?;
    let source_of = |name: &str, folder: &str| -> Outcome<PathBuf> {
        let package =
            metadata.packages.iter().find(|it| it.name.as_str() == name).ok_or(format!("{name} is missing"))?;
        Ok(package.manifest_path.with_file_name(folder).into())
    };

    let root = source_of("joltc-sys", "JoltC/JoltPhysics")?;
    let mut jolt = release_build();
    if env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64" {
        jolt.flags(JOLT_FEATURES);
    }
    // The rigid-body character is not used, and its private names clash with the ragdoll's.
    let files = files_in(&root, "Jolt/**/*.cpp")?.into_iter().filter(|file| !file.ends_with("Character.cpp"));
    jolt.include(&root).file(one_file_of(files, "jolt.cpp")?).compile("jolt");

    let root = source_of("recastnavigation-sys", "recastnavigation")?;
    let mut recast = release_build();
    recast.includes(["Recast", "Detour", "DetourCrowd"].map(|part| root.join(part).join("Include")));
    // Recast's stages share private names, and call nothing of each other's in their loops.
    recast.files(files_in(&root, "Recast/Source/*.cpp")?);
    let detour = [files_in(&root, "Detour/Source/*.cpp")?, files_in(&root, "DetourCrowd/Source/*.cpp")?].concat();
    recast.file(one_file_of(detour, "recast.cpp")?).compile("recast");
    Ok(())
}

/// With no assertions, and free to inline what is in one file although the code is position-independent.
fn release_build() -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").define("NDEBUG", None).define("RC_DISABLE_ASSERTS", None);
    build.debug(false).warnings(false).flag_if_supported("-fno-semantic-interposition");
    build
}

fn files_in(root: &Path, pattern: &str) -> Outcome<Vec<PathBuf>> {
    let root = glob::Pattern::escape(&root.to_string_lossy());
    Ok(glob::glob(&format!("{root}/{pattern}"))?.collect::<Result<_, _>>()?)
}

/// A file that includes all of a library and its `wrapper`, so that the compiler sees as much as link-time optimisation would.
fn one_file_of(files: impl IntoIterator<Item = PathBuf>, wrapper: &str) -> Outcome<PathBuf> {
    let files = files.into_iter().chain([fs::canonicalize(Path::new("cpp").join(wrapper))?]);
    let path = Path::new(&env::var("OUT_DIR")?).join(wrapper);
    fs::write(&path, files.map(|file| format!("#include {file:?}\n")).collect::<String>())?;
    Ok(path)
}
