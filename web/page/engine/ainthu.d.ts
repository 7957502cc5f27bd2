// The functions of src/ui/web/worker.rs. `scripts/package-web` makes the module itself.

export function initSync(options: { module: WebAssembly.Module }): void;
export function ask(question: string): string;
export function search(search: string): string;
export function give_weights(bytes: Uint8Array): void;
