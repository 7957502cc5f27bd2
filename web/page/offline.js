// The service worker of the static page, which keeps it working offline.
// `scripts/package-web` fills in these two.
const VERSION = "";
/** @type {string[]} */
const FILES = [];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (globalThis));
// Several copies of the page may share a host.
const FAMILY = `ainthu ${worker.registration.scope} `;
const CACHE = FAMILY + VERSION;

worker.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

// A new version takes over only when no tab has the old one, so a page and its engine always match.
worker.addEventListener("activate", (event) => {
  const takeOver = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
    await Promise.all(old.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(takeOver());
});

worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(kept(event.request));
});

/**
 * Weights are not among the files, and are kept as they are fetched.
 *
 * @param {Request} request
 */
async function kept(request) {
  const [cache, { pathname }] = [await caches.open(CACHE), new URL(request.url)];
  const found = await cache.match(pathname.replace(/\/$/, "/index.html"));
  if (found) return found;
  if (!pathname.endsWith(".bin")) return fetch(request);
  const response = await fetch(request, { cache: "no-cache" });
  if (response.ok) await cache.put(pathname, response.clone());
  return response;
}
