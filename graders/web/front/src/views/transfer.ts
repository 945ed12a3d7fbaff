/** Download and Load. A download needs no Python, so it works whatever else has failed. */

import { strToU8, zipSync } from "fflate";
import { checkQuietly } from "../checks";
import { course } from "../course";
import { byId, make } from "../dom";
import { say, sayError } from "../notices";
import * as python from "../python";
import * as work from "../work";

const MAX_MB = 50;

export function offerTransfer(): void {
  const picker = byId<HTMLInputElement>("picker");
  byId("download").onclick = download;
  byId("load").onclick = () => picker.click();
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    if (file) load(file).catch(sayError);
    picker.value = ""; // Or choosing the same file again would do nothing.
  };
}

function download(): void {
  const entries = Object.entries(work.files()).map(([file, code]) => [
    `exercises/${file}`,
    strToU8(code),
  ]);
  const zip = new Blob([zipSync(Object.fromEntries(entries))], { type: "application/zip" });
  make("a", { href: URL.createObjectURL(zip), download: "pca-kata.zip" }).click();
}

async function load(file: File): Promise<void> {
  if (file.size > MAX_MB * 1e6) {
    throw new Error(`'${file.name}' is larger than ${MAX_MB} MB. Zip only your exercises/ folder.`);
  }
  say(`Reading '${file.name}'…`);
  const { files, notes } = await python.request("load", {
    name: file.name,
    content: await base64Of(file),
    started: Object.keys(work.files()).filter(work.isStarted),
  });
  const names = Object.keys(files);
  const replaced = names.filter((it) => work.isStarted(it) && work.codeOf(it) !== files[it]);
  const undo = work.replace(files, `Before loading '${file.name}'`);
  const kept = replaced.length
    ? [`Your earlier work in ${replaced.join(", ")} is kept under Backups.`]
    : [];
  const listed = names.length > 3 ? `${names.length} files` : names.join(", ");
  say(`Loaded ${listed}.`, { details: [...kept, ...notes], undo });
  await checkQuietly(course.exercises.filter((exercise) => exercise.file in files));
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*,)?/, ""));
    reader.onerror = () => reject(new Error(`'${file.name}' cannot be read.`));
    reader.readAsDataURL(file);
  });
}
