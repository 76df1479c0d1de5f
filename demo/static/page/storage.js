// Keeping things in the browser, which may refuse: then the page works, and forgets.

const PREFIX = "pgn.";
const HAS_BEGUN = "pgn-tab";

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const keysIn = (store) => Object.keys(store).filter((key) => key.startsWith(PREFIX));

// A new tab starts from the latest work of any. After that a reload brings back its own.
attempt(() => {
  if (sessionStorage.getItem(HAS_BEGUN)) return;
  sessionStorage.setItem(HAS_BEGUN, "yes");
  for (const key of keysIn(localStorage)) sessionStorage.setItem(key, localStorage.getItem(key));
});

/** @param {"own" | "shared"} whose This tab's value, or the latest of any tab. */
export function readField(field, whose) {
  return attempt(() =>
    JSON.parse((whose === "own" ? sessionStorage : localStorage).getItem(PREFIX + field)),
  );
}

/** At once, so that no keystroke can be lost to a reload. Returns whether it was stored. */
export function writeField(field, value) {
  const write = () => {
    for (const store of [sessionStorage, localStorage]) {
      store.setItem(PREFIX + field, JSON.stringify(value));
    }
    return true;
  };
  return attempt(write) ?? false;
}

export function clearFields() {
  attempt(() => {
    for (const store of [sessionStorage, localStorage]) {
      for (const key of keysIn(store)) store.removeItem(key);
    }
  });
}

// Results are too large for localStorage.
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("pgn");
  opening.onupgradeneeded = () => opening.result.createObjectStore("results", { keyPath: "key" });
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = reject;
});

/** @param {(store: IDBObjectStore) => IDBRequest} action */
export async function storedResults(action) {
  try {
    const transaction = (await database).transaction("results", "readwrite");
    const request = action(transaction.objectStore("results"));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    });
  } catch {
    return undefined;
  }
}
