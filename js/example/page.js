// With a bundler, these are "lanner" and "lanner/keyfile".
import { SCHEMES, SigningKey } from "../dist/index.js";
import * as keyfile from "../dist/keyfile.js";

/** @import { StreamOptions, VerifyingKey } from "../dist/index.js" */

/** @type {SigningKey | undefined} */
let privateKey;
/** @type {VerifyingKey | undefined} */
let publicKey;
/** @type {File | undefined} A private key's file that waits for its password. */
let lockedKey;
/** @type {File | undefined} */
let file;
/** @type {Uint8Array<ArrayBuffer> | undefined} */
let signature;

/** @type {(id: string) => HTMLInputElement} */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(id: string, text: string) => void} Only ever as text: a file's name is not markup. */
function show(id, text) {
  element(id).textContent = text;
}

/** @type {(text: string, tone?: "good" | "bad") => void} */
function report(text, tone) {
  show("status", text);
  element("status").className = tone ?? "";
}

/** @type {(bytes: number) => string} */
const size = (bytes) => `${bytes.toLocaleString("en")} bytes`;

function enableControls() {
  element("controls").disabled = false;
  element("unlock").hidden = !lockedKey;
  element("save-private").disabled = !privateKey;
  element("save-public").disabled = !publicKey;
  element("sign").disabled = !(privateKey && file);
  element("verify").disabled = !(publicKey && file && signature);
  element("save-signature").disabled = !signature;
}

/** @type {(action: () => unknown) => Promise<void>} Runs one action at a time. */
async function act(action) {
  if (element("controls").disabled) return;
  const focused = document.activeElement;
  element("controls").disabled = true;
  try {
    await action();
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    if (name === "AbortError") report("Cancelled.");
    else report(message[0].toUpperCase() + message.slice(1), "bad");
  }
  element("working").hidden = true;
  enableControls();
  /** @type {HTMLElement | null} */ (lockedKey ? element("password") : focused)?.focus();
}

/** @type {(id: string, action: () => unknown) => void} */
function onClick(id, action) {
  element(id).onclick = () => act(action);
}

/** @type {(id: string, action: (...files: File[]) => unknown) => void} */
function onChoice(id, action) {
  element(id).onchange = () => {
    const files = [...(element(id).files ?? [])];
    // So that choosing the same file again is a change too.
    element(id).value = "";
    if (files.length > 0) void act(() => action(...files));
  };
}

/** @type {(name: string, contents: Uint8Array<ArrayBuffer>) => void} */
function save(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** @type {(file: File) => Promise<ArrayBuffer>} Enough for Lanner to say that it is too long. */
const readSmall = (file) => file.slice(0, 2 << 20).arrayBuffer();

/** @type {(key: SigningKey | VerifyingKey) => void} */
function setKey(key) {
  privateKey?.free();
  lockedKey = undefined;
  [privateKey, publicKey] =
    key instanceof SigningKey ? [key, key.verifyingKey()] : [undefined, key];
  show("key", `${privateKey ? "Private" : "Public"} ${key.scheme} key, with the fingerprint`);
  show("fingerprint", keyfile.fingerprint(publicKey));
  report(privateKey ? "The key is ready to sign and verify." : "The key is ready to verify.");
}

/**
 * A key's file names its scheme. A raw key does not, so it takes the one in the menu.
 *
 * @type {(decode: (options?: keyfile.DecodeOptions) => SigningKey | VerifyingKey) => void}
 */
function loadKey(decode) {
  try {
    setKey(decode());
  } catch (error) {
    if (!String(error).includes("raw key does not tell its scheme")) throw error;
    setKey(decode({ scheme: element("scheme").value }));
  }
}

/** @type {(chosen: File) => Promise<void>} */
async function loadPrivateKey(chosen) {
  const [contents, password] = [await readSmall(chosen), element("password").value || null];
  lockedKey = undefined;
  try {
    loadKey((options) => keyfile.decodeSigningKey(contents, password, options));
    element("password").value = "";
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code === "password") lockedKey = chosen;
    throw error;
  }
}

/** @type {(bytes: Uint8Array<ArrayBuffer> | undefined, name?: string) => void} */
function setSignature(bytes, name = "") {
  signature = bytes;
  show("signature", bytes ? `${name}, ${size(bytes.length)}` : "No signature yet.");
}

/** @type {(chosen: File) => Promise<void>} */
async function loadSignature(chosen) {
  setSignature(keyfile.decodeSignature(await readSmall(chosen)), chosen.name);
  report("The signature is loaded, and not yet verified.");
}

/** @type {(...files: File[]) => Promise<void>} */
async function chooseFiles(...files) {
  const signatures = files.filter(({ name }) => /\.sig$/i.test(name));
  const others = files.filter((each) => !signatures.includes(each));
  if (others.length > 1 || signatures.length > 1) {
    throw new Error("choose one file, with or without its .sig file");
  }
  for (file of others) {
    show("file-name", file.name);
    show("file-size", size(file.size));
    report("The file is chosen.");
  }
  for (const chosen of signatures) await loadSignature(chosen);
}

/** @type {(activity: string, total: number) => StreamOptions} */
function showProgress(activity, total) {
  const stop = new AbortController();
  let painted = performance.now();
  element("cancel").onclick = () => {
    stop.abort();
  };
  element("progress").setAttribute("value", "0");
  report(`${activity}…`);
  return {
    signal: stop.signal,
    async onProgress(bytesRead) {
      if (performance.now() - painted < 50) return;
      element("working").hidden = false;
      element("progress").setAttribute("value", String(bytesRead / total));
      report(`${activity}… ${String(Math.floor((100 * bytesRead) / total))}%`);
      // Lets the page paint and hear a click. A hidden tab's timers are too slow to wait for.
      if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
      painted = performance.now();
    },
  };
}

onClick("generate", () => {
  setKey(SigningKey.generate(element("scheme").value));
});
onChoice("private-file", loadPrivateKey);
onClick("unlock", () => lockedKey && loadPrivateKey(lockedKey));
onChoice("public-file", async (chosen) => {
  const contents = await readSmall(chosen);
  loadKey((options) => keyfile.decodeVerifyingKey(contents, options));
});
onChoice("file", chooseFiles);
onChoice("signature-file", loadSignature);

onClick("save-private", () => {
  const password = element("password").value;
  if (!privateKey || !password)
    throw new Error("type a password to protect the private key's file");
  save("lanner.key", keyfile.encodeSigningKey(privateKey, password));
  element("password").value = "";
  report("The private key is saved under that password.");
});
onClick("save-public", () => {
  if (publicKey) save("lanner.pub", keyfile.encodeVerifyingKey(publicKey));
});
onClick("save-signature", () => {
  if (signature) save(`${file?.name ?? "file"}.sig`, signature);
});

onClick("sign", async () => {
  if (!privateKey || !file) return;
  setSignature(
    await privateKey.signStream(file, showProgress("Signing", file.size)),
    `${file.name}.sig`,
  );
  report("Signed. Save the signature to go with the file.", "good");
});
onClick("verify", async () => {
  if (!publicKey || !file || !signature) return;
  const isValid = await publicKey.verifyStream(
    signature,
    file,
    showProgress("Verifying", file.size),
  );
  if (isValid) report("Valid: this key signed this file.", "good");
  else report("Not valid: the signature is not this key's for this file.", "bad");
});

element("password").onkeydown = ({ key }) => {
  if (key === "Enter" && lockedKey) element("unlock").click();
};

// The whole page takes a drop, since the browser would otherwise leave it, and lose the key.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (type === "drop") void act(() => chooseFiles(...files));
  });
}

element("scheme").append(...SCHEMES.map((name) => new Option(name)));
enableControls();
