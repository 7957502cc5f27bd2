// Which back end the page has. `scripts/package-web` puts `./wasm.js` here instead.
export { connect } from "./server.js";
