// Keeping Python's files in IndexedDB, which all tabs share.
//
// Format 1 has one record for each path: its `bytes` (null once it is removed), its `time`, and the number of
// the `change` that last wrote it. A tab catches up by reading the changes after the last that it has seen.

const FORMAT = 1;

/** @param {IDBRequest} request */
const resultOf = (request) =>
  new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });

/**
 * It waits for the transaction's end, even if it only reads. If a worker is stopped with one unfinished and the next
 * begun, WebKit blocks the database for every later page.
 * @template T @param {IDBDatabase} database @param {IDBTransactionMode} mode @param {(records: IDBObjectStore) => Promise<T>} work
 */
async function transact(database, mode, work) {
  const transaction = database.transaction("files", mode, { durability: "strict" });
  const ended = new Promise((done, fail) => {
    transaction.oncomplete = done;
    transaction.onabort = () => fail(transaction.error?.name ?? "the browser refused");
  });
  const [result] = await Promise.all([work(transaction.objectStore("files")), ended]);
  return result;
}

/** @param {string} name @param {any} files Emscripten's file system. @param {string[]} folders The games' is first. */
export async function openStore(name, files, folders) {
  /** @type {IDBDatabase | null} */
  let database = null;
  for (const folder of folders) files.mkdirTree(folder);

  /** A file is only ever replaced whole, so its inode tells its versions apart. @param {string} folder @returns {[string, number][]} */
  const inodesIn = (folder) =>
    Object.entries(files.lookupPath(folder).node.contents).flatMap(([each, /** @type {any} */ node]) =>
      files.isDir(node.mode) ? inodesIn(`${folder}/${each}`) : [[`${folder}/${each}`, node.id]],
    );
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
      transact(open, "readonly", (all) => resultOf(all.index("change").getAll(IDBKeyRange.lowerBound(seen, true)))),
    );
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

  /** Returns the number of this change. @param {IDBObjectStore} records @param {string[]} paths */
  async function write(records, paths) {
    const latest = (await resultOf(records.index("change").openKeyCursor(null, "prev")))?.key ?? 0;
    for (const path of paths) {
      const [bytes, time] = files.analyzePath(path).exists
        ? [files.readFile(path), files.stat(path).mtime.getTime()]
        : [null, 0];
      records.put({ path, bytes, time, change: latest + 1 });
    }
    return latest + 1;
  }

  /**
   * The changes below a folder are stored, all or none. Any that are not are taken back here too.
   * Returns whether any were stored. @param {string} folder
   */
  async function save(folder) {
    const now = inodes();
    const changed = [...new Set([...stored.keys(), ...now.keys()])].filter(
      (path) => stored.get(path) !== now.get(path),
    );
    const wanted = changed.filter((path) => path.startsWith(folder));
    let unsaved = changed;
    try {
      if (wanted.length) {
        const change = await connected((open) => transact(open, "readwrite", (records) => write(records, wanted)));
        if (change === seen + 1) seen = change;
      }
      unsaved = changed.filter((path) => !path.startsWith(folder));
      return wanted.length > 0;
    } finally {
      unsaved.forEach(remove);
      [stored, seen] = unsaved.length ? [inodes(), 0] : [now, seen];
    }
  }

  return { catchUp, save };
}
