// Prints the scene's hash from the WebAssembly module that is named on the command line.
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
console.log(BigInt.asUintN(64, instance.exports.scene_hash()).toString(16).padStart(16, "0"));
