/** The code that a reset, a loaded zip or another tab has replaced; and any failure to save. */

import { button, byId, make, redraw } from "../dom";
import { highlighted } from "../editor/highlight";
import { say } from "../notices";
import * as store from "../store";
import { onUpdate } from "../updates";
import * as work from "../work";

const TROUBLES: Record<store.Trouble, string> = {
  blocked: "This browser blocks storage, so your work is not being saved.",
  full: "This browser's storage is full, so your latest changes are not saved.",
  outdated: "A newer version of this site holds your work, so this tab cannot save. Reload it.",
};

export function showBackups(): void {
  const dialog = byId<HTMLDialogElement>("backups");
  const draw = () => {
    const backups = Object.entries(store.all("backups")).sort(([, a], [, b]) => b.time - a.time);
    redraw(dialog, backups.map(([key]) => key).join(), () =>
      byId("backup-list").replaceChildren(...backups.map((it) => entry(...it, dialog))),
    );
  };
  byId("open-backups").onclick = () => {
    draw();
    dialog.showModal();
  };
  onUpdate(() => dialog.open && draw());
}

export function showStorageTrouble(): void {
  onUpdate(() => {
    const words =
      store.trouble && `${TROUBLES[store.trouble]} Download your work before you leave.`;
    redraw(byId("trouble"), words, () => byId("trouble").replaceChildren(words ?? ""));
  });
  addEventListener("beforeunload", (event) => {
    if (store.hasUnsavedWork()) event.preventDefault();
  });
}

export function keepFromOtherTab(file: string, code: string): void {
  if (code === work.codeOf(file)) return;
  work.backUp(file, code, "From another tab");
  say(`Another tab had changed ${file} too. Its version is kept under Backups.`);
}

function entry(key: string, { file, code, reason, time }: store.Backup, dialog: HTMLDialogElement) {
  const when = new Date(time).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const restore = () => {
    dialog.close();
    say(`${file} is restored.`, { undo: work.replace({ [file]: code }, "Before a restore") });
  };
  return make(
    "details",
    {},
    make(
      "summary",
      {},
      make("b", {}, file),
      make("span", { className: "quiet" }, `${reason}, ${when}`),
    ),
    make("pre", { tabIndex: 0 }, ...highlighted(code)),
    button("Restore", restore, "primary"),
    button("Delete for good", () => store.set("backups", key, undefined), "plain"),
  );
}
