/**
 * The service worker. An asset never changes, so it is downloaded once. The page comes from the
 * network if it can, and is stored only after every asset that it lists.
 */

declare const self: ServiceWorkerGlobalScope;

const ROOT = self.registration.scope;
const PAGE = `${ROOT}index.html`;
const LICENSES = `${ROOT}licenses.txt`;
const SLOW_NETWORK_MS = 3000;

const openCache = () => caches.open(`pca-kata ${ROOT}`);
const downloads = new Map<string, Promise<void>>();

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (address === ROOT || address === PAGE) event.respondWith(latest(event.request, PAGE));
  else if (address === LICENSES) event.respondWith(latest(event.request, LICENSES));
  else if (address.startsWith(`${ROOT}assets/`)) event.respondWith(asset(address));
});

self.addEventListener("message", (event) => {
  const isStored = storeSite((event.source as Client).url).then(
    () => true,
    async () => Boolean(await (await openCache()).match(PAGE)),
  );
  event.waitUntil(isStored.then((answer) => event.source?.postMessage(answer)));
});

/** Answers from the network if it can, and otherwise with what is stored for the address. */
async function latest(request: Request, address: string): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const stored = await caches.match(address).catch(() => undefined);
  if (!stored) return fresh;
  const usable = fresh.then((response) => (response.status < 500 ? response : stored));
  const tooSlow = new Promise<Response>((resolve) => setTimeout(resolve, SLOW_NETWORK_MS, stored));
  return Promise.race([usable.catch(() => stored), tooSlow]);
}

async function asset(address: string): Promise<Response> {
  const stored = await store(address).then(
    () => caches.match(address),
    () => undefined, // The cache may be full or blocked.
  );
  return stored ?? fetch(address);
}

function store(address: string): Promise<void> {
  const download =
    downloads.get(address) ??
    openCache()
      .then(async (cache) => ((await cache.match(address)) ? undefined : cache.add(address)))
      .finally(() => downloads.delete(address));
  downloads.set(address, download);
  return download;
}

/** `visited` is the page under the address by which the browser has it already. */
async function storeSite(visited: string): Promise<void> {
  const cache = await openCache();
  const html = await (await fetch(visited, { cache: "no-cache" })).text();
  const assets = assetsOf(html);
  if (assets.length === 0) throw new Error("This is not our page.");
  await Promise.all(assets.map(store));
  // The version before this one may still be open in some tab.
  const earlier = assetsOf((await (await cache.match(PAGE))?.text()) ?? "");
  await cache.put(PAGE, new Response(html, { headers: { "Content-Type": "text/html" } }));
  await cache.add(LICENSES).catch(() => {}); // The site works without it.
  const needed = new Set([PAGE, LICENSES, ...assets, ...earlier]);
  for (const { url } of await cache.keys()) if (!needed.has(url)) await cache.delete(url);
}

function assetsOf(html: string): string[] {
  const listed = /<meta name="kata-assets" content="([^"]+)"/.exec(html)?.[1];
  return listed?.split(" ").map((path) => ROOT + path) ?? [];
}

export {};
