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

/** @param {string} name @param {any} files Emscripten's file system. @param {string[]} folders */
export async function openStore(name, files, folders) {
  const opening = indexedDB.open(name, FORMAT);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" }).createIndex("change", "change");
  /** @type {IDBDatabase} */
  const database = await resultOf(opening);
  for (const folder of folders) files.mkdirTree(folder);

  /** A file is only ever replaced whole, so its inode tells its versions apart. @param {string} folder @returns {[string, number][]} */
  const inodesIn = (folder) =>
    Object.entries(files.lookupPath(folder).node.contents).flatMap(([each, /** @type {any} */ node]) =>
      files.isDir(node.mode) ? inodesIn(`${folder}/${each}`) : [[`${folder}/${each}`, node.id]]);
  const inodes = () => new Map(folders.flatMap(inodesIn));

  let [stored, seen] = [inodes(), 0];

  /** @param {string} path */
  const remove = (path) => files.analyzePath(path).exists && files.unlink(path);

  async function catchUp() {
    const changes = database.transaction("files").objectStore("files").index("change");
    const records = await resultOf(changes.getAll(IDBKeyRange.lowerBound(seen, true)));
    for (const { path, bytes, time, change } of records) {
      remove(path);
      seen = change;
      if (!bytes) continue;
      files.mkdirTree(path.replace(/\/[^/]*$/, ""));
      files.writeFile(path, bytes, { canOwn: true });
      files.utime(path, time, time);
    }
    if (records.length) stored = inodes();
  }

  /** All of the changes are stored, or none, and then they are taken back here too. Returns whether there were any. */
  async function save() {
    const now = inodes();
    const paths = [...new Set([...stored.keys(), ...now.keys()])].filter((path) => stored.get(path) !== now.get(path));
    if (!paths.length) return false;
    try {
      const writing = database.transaction("files", "readwrite", { durability: "strict" });
      const written = new Promise((done, fail) => {
        writing.oncomplete = done;
        writing.onabort = () => fail(writing.error?.name ?? "the browser refused");
      });
      written.catch(() => {}); // A failure may be met first below.
      const records = writing.objectStore("files");
      const latest = (await resultOf(records.index("change").openKeyCursor(null, "prev")))?.key ?? 0;
      for (const path of paths) {
        const [bytes, time] = now.has(path) ? [files.readFile(path), files.stat(path).mtime.getTime()] : [null, 0];
        records.put({ path, bytes, time, change: latest + 1 });
      }
      await written;
      if (latest === seen) seen = latest + 1;
      stored = now;
      return true;
    } catch (error) {
      paths.forEach(remove);
      [stored, seen] = [inodes(), 0];
      throw error;
    }
  }

  return { catchUp, save };
}
