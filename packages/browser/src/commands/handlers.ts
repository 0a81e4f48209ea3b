import type { Handler } from '../session/call.ts';
import type { CommandName } from '../table/commands.ts';
import { dialogAccept, dialogDismiss, download, select, upload } from './choose.ts';
import { cookie, cookieImport, cookies, state } from './cookies.ts';
import { fill, press, type } from './keyboard.ts';
import { back, forward, goto, reload, url } from './navigate.ts';
import { check, click, drag, hover, scroll } from './pointer.ts';
import { attrs, consoleLog, css, forms, html, is, links, network, perf, storage, text } from './read.ts';
import { record } from './record.ts';
import { header, route, useragent } from './requests.ts';
import { evalFile, js } from './script.ts';
import { pdf, responsive, screenshot } from './see.ts';
import { more, snapshot } from './snapshot.ts';
import { closetab, frame, newtab, tab, tabs, viewport } from './tabs.ts';
import { wait } from './wait.ts';

/** The client runs `chain` and `stop`; the others here are about the daemon itself. */
export type PageCommand = Exclude<
  CommandName,
  'chain' | 'stop' | 'restart' | 'status' | 'handoff' | 'resume' | 'pair'
>;

export const HANDLERS: Record<PageCommand, Handler> = {
  snapshot,
  more,
  goto,
  back,
  forward,
  reload,
  url,
  wait,
  tabs,
  tab,
  newtab,
  closetab,
  frame,
  viewport,
  click,
  fill,
  type,
  press,
  select,
  check,
  hover,
  drag,
  scroll,
  upload,
  download,
  'dialog-accept': dialogAccept,
  'dialog-dismiss': dialogDismiss,
  text,
  html,
  links,
  forms,
  attrs,
  css,
  is,
  js,
  eval: evalFile,
  console: consoleLog,
  network,
  cookies,
  storage,
  perf,
  screenshot,
  responsive,
  pdf,
  diff: async (call) => (await import('./diff.ts')).diff(call),
  cookie,
  'cookie-import': cookieImport,
  header,
  useragent,
  state,
  route,
  record,
};
