import type { BrowserContext, Dialog } from 'playwright';

export type DialogAnswer = { accept: boolean; text?: string };

export function describeDialog(dialog: Dialog): string {
  return dialog.type() === 'beforeunload'
    ? 'leave-page prompt'
    : `${dialog.type()} ${JSON.stringify(dialog.message().slice(0, 250))}`;
}

export function answerDialog(dialog: Dialog, { accept, text }: DialogAnswer): Promise<void> {
  return accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss();
}

/** An alert is closed, since it has one answer. Any other dialog stays open until the user answers it. */
export class Dialogs {
  open: Dialog | undefined;
  /** The answer for a dialog that the next action opens. */
  prepared: DialogAnswer | undefined;
  /** The last action showed an alert, so an answer now is meant for that one. */
  closedAlert = false;
  onBlocked: () => void = () => {};

  constructor(context: BrowserContext, tell: (news: string) => void) {
    context.on('dialog', (dialog) => {
      const isAlert = dialog.type() === 'alert';
      const answer = isAlert ? { accept: true } : this.prepared;
      if (isAlert) this.closedAlert = true;
      else this.prepared = undefined;
      const outcome = isAlert ? 'closed' : answer ? (answer.accept ? 'accepted' : 'dismissed') : 'open';
      tell(`dialog (${outcome}): ${describeDialog(dialog)}`);
      if (answer) return void answerDialog(dialog, answer).catch(() => {});
      this.open = dialog;
      this.onBlocked();
    });
    context.on('dialogclosed', (dialog) => {
      if (this.open === dialog) this.open = undefined;
    });
  }
}
