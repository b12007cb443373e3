# Enters bevy_footwork with its build folder, and with a Rust that builds Bevy, which asks for 1.97.1.
# With an older one, this falls back to nightly.
needed=1.97.1
found=$(rustc --version | cut -d ' ' -f 2)
if [ "$(printf '%s\n' "$needed" "$found" | sort -V | head -n 1)" != "$needed" ]; then
    rustup toolchain list | grep -c '^nightly-[a-z]' >/dev/null || rustup toolchain install nightly --profile minimal
    export RUSTUP_TOOLCHAIN=nightly
fi
{ cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 || rustup component add rustfmt clippy

CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target/bevy}")
export CARGO_TARGET_DIR
cd bevy_footwork
