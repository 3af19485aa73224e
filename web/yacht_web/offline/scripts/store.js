// Keeping Python's files in IndexedDB, which all tabs share.
//
// Format 1 has one record for each path: its `bytes` (null once it is removed), its `time`, and the number of
// the `change` that last wrote it. A tab catches up by reading the changes after the last that it has seen.

const FORMAT = 1;

/** @param {IDBRequest} request */
const resultOf = (request) => new Promise((done, fail) => {
  request.onsuccess = () => done(request.result);
  request.onerror = () => fail(request.error);
});

/** @param {string} name @param {any} files Emscripten's file system. @param {string[]} folders The games' is first. */
export async function openStore(name, files, folders) {
  /** @type {IDBDatabase | null} */
  let database = null;
  for (const folder of folders) files.mkdirTree(folder);

  /** A file is only ever replaced whole, so its inode tells its versions apart. @param {string} folder @returns {[string, number][]} */
  const inodesIn = (folder) =>
    Object.entries(files.lookupPath(folder).node.contents).flatMap(([each, /** @type {any} */ node]) =>
      files.isDir(node.mode) ? inodesIn(`${folder}/${each}`) : [[`${folder}/${each}`, node.id]]);
  const inodes = () => new Map(folders.flatMap(inodesIn));

  let [stored, seen] = [inodes(), 0];

  /** @param {string} path */
  const remove = (path) => files.analyzePath(path).exists && files.unlink(path);

  async function connect() {
    const opening = indexedDB.open(name, FORMAT);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("files", { keyPath: "path" }).createIndex("change", "change");
      // If it was cleared while the app was open, the games that are here go back into it.
      [stored, seen] = [new Map([...stored].filter(([path]) => !path.startsWith(folders[0]))), 0];
    };
    /** @type {IDBDatabase} */
    const opened = await resultOf(opening);
    opened.onversionchange = () => opened.close();
    return opened;
  }

  /** A browser may close the connection at any time, as iOS does in the background. @template T @param {(database: IDBDatabase) => Promise<T>} work */
  async function connected(work) {
    try {
      return await work((database ??= await connect()));
    } catch {
      database?.close();
      database = null;
      return work((database = await connect()));
    }
  }

  async function catchUp() {
    const records = await connected((open) =>
      resultOf(open.transaction("files").objectStore("files").index("change").getAll(IDBKeyRange.lowerBound(seen, true))));
    for (const { path, bytes, time, change } of records) {
      remove(path);
      stored.delete(path);
      seen = change;
      if (!bytes) continue;
      files.mkdirTree(path.replace(/\/[^/]*$/, ""));
      files.writeFile(path, bytes, { canOwn: true });
      files.utime(path, time, time);
      stored.set(path, files.lookupPath(path).node.id);
    }
  }

  /** @param {IDBDatabase} open @param {string[]} paths */
  async function write(open, paths) {
    const writing = open.transaction("files", "readwrite", { durability: "strict" });
    const written = new Promise((done, fail) => {
      writing.oncomplete = done;
      writing.onabort = () => fail(writing.error?.name ?? "the browser refused");
    });
    written.catch(() => {}); // A failure may be met first below.
    const records = writing.objectStore("files");
    const latest = (await resultOf(records.index("change").openKeyCursor(null, "prev")))?.key ?? 0;
    for (const path of paths) {
      const [bytes, time] = files.analyzePath(path).exists ? [files.readFile(path), files.stat(path).mtime.getTime()] : [null, 0];
      records.put({ path, bytes, time, change: latest + 1 });
    }
    await written;
    if (latest === seen) seen = latest + 1;
  }

  /**
   * The changes below a folder are stored, all or none. Any that are not are taken back here too.
   * Returns whether any were stored. @param {string} folder
   */
  async function save(folder) {
    const now = inodes();
    const changed = [...new Set([...stored.keys(), ...now.keys()])].filter((path) => stored.get(path) !== now.get(path));
    const wanted = changed.filter((path) => path.startsWith(folder));
    let unsaved = changed;
    try {
      if (wanted.length) await connected((open) => write(open, wanted));
      unsaved = changed.filter((path) => !path.startsWith(folder));
      return wanted.length > 0;
    } finally {
      unsaved.forEach(remove);
      [stored, seen] = unsaved.length ? [inodes(), 0] : [now, seen];
    }
  }

  return { catchUp, save };
}
