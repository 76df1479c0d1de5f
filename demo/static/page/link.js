// A view as the fragment of a link. A browser does not send that part, so no server stores it.

import { isValid } from "./fields.js";

const MARK = "#v1.";
// Browsers take far more, but mail and chat programs cut or wrap it.
export const LONGEST_LINK = 16_000;

const DAMAGED = "This link is damaged, perhaps cut short, so it was not opened.";

// Whatever reads the state goes down through it by recursion.
const DEEPEST = 8;
const isShallow = (value, depth) =>
  !(value instanceof Object) ||
  (depth > 0 && Object.values(value).every((part) => isShallow(part, depth - 1)));

export class LinkError extends Error {}

export const isLink = (fragment) => /^#v\d+\./.test(fragment);

/** @param {Record<string, any>} fields Part of the state. */
export async function toFragment(fields) {
  const packed = new Blob([JSON.stringify(fields)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (fragment.length <= LONGEST_LINK) return fragment;
  throw new LinkError("This text is too long for a link.");
}

/**
 * @param {string} fragment
 * @param {number} mostCharacters In any one text.
 * @returns {Promise<Record<string, any>>}
 */
export async function fromFragment(fragment, mostCharacters) {
  const tooLarge = new LinkError(
    "This link holds more than this page takes, so it was not opened.",
  );
  if (!fragment.startsWith(MARK)) throw new LinkError("This link needs a newer pgn.");
  if (fragment.length > LONGEST_LINK) throw tooLarge;
  let fields;
  try {
    const base64 = fragment.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    // The format has a checksum, so one changed letter fails here.
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    fields = Object.entries(await new Response(unpacked).json());
  } catch {
    throw new LinkError(DAMAGED);
  }
  const isSound = ([field, value]) => isShallow(value, DEEPEST) && isValid(field, value);
  if (!fields.every(isSound)) throw new LinkError(DAMAGED);
  if (fields.some(([, value]) => JSON.stringify(value).length > mostCharacters)) throw tooLarge;
  return Object.fromEntries(fields);
}
