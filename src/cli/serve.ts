// The server behind `spinlane ui`.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { extname, join, sep } from "node:path";
import { InputError } from "../index.ts";

const LOOPBACK = "127.0.0.1";
/** A fixed port keeps bookmarks working. */
const DEFAULT_PORT = 7746;

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** The page's files by URL path. All are read now, so no request ever reaches the file system. */
function readPage(directory: string): Map<string, { type: string; content: Buffer }> {
  if (!existsSync(join(directory, "index.html"))) throw new Error("the page is not built: run npm run build");
  const names = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter(
    (name) => CONTENT_TYPES[extname(name)],
  );
  const files = new Map(
    names.map((name) => [
      `/${name.replaceAll(sep, "/")}`,
      { type: CONTENT_TYPES[extname(name)], content: readFileSync(join(directory, name)) },
    ]),
  );
  return files.set("/", files.get("/index.html")!);
}

async function startListening(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, LOOPBACK), "listening");
  } catch (error) {
    if (port === undefined) return startListening(server, 0);
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === "EADDRINUSE" ? `port ${port} is in use: choose another with --port` : message,
    );
  }
}

/** Serves the files in a directory on loopback. */
export async function servePage(directory: string, port?: number): Promise<Server> {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65535))
    throw new InputError(`--port must be an integer from 0 to 65535, got ${port}`);
  const files = readPage(directory);
  const server = createServer(({ method, url = "" }, response) => {
    if (method !== "GET" && method !== "HEAD")
      return void response.writeHead(405, { allow: "GET, HEAD" }).end();
    const file = files.get(url.split("?")[0]);
    if (!file) return void response.writeHead(404).end();
    const headers = {
      "content-type": file.type,
      "cache-control": "no-cache",
      "x-content-type-options": "nosniff",
    };
    response.writeHead(200, headers).end(file.content);
  });
  await startListening(server, port);
  return server;
}
