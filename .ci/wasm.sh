# Sourced by what builds for wasm32.

wasm=wasm32-unknown-unknown

# Where rustup cannot add the target, conda-forge's toolchain is put first on the path.
install_wasm_target() {
    if [ -d "$(rustc --print target-libdir --target $wasm)" ] || rustup target add $wasm; then
        return
    fi
    local toolchain=${CARGO_TARGET_DIR:-$PWD/target}/toolchain version=1.96.0
    command -v micromamba >/dev/null || { echo "It takes rustup or micromamba to install $wasm." >&2; exit 1; }
    [ -x "$toolchain/bin/cargo" ] ||
        micromamba create -q -y -p "$toolchain" -c conda-forge rust=$version rust-std-$wasm=$version
    PATH=$toolchain/bin:$PATH
}
