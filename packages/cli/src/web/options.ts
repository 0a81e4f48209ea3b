import { parseDuration } from '@gstack/core';
import { type Command, InvalidArgumentError } from 'commander';
import { BASE_OPTION, JSON_OPTION } from '../project.ts';

export interface LoginFlags {
  pages?: string[];
  login?: string;
  state?: string;
  json?: boolean;
}

export interface AppFlags extends LoginFlags {
  start?: string;
  build?: string;
  mount?: string;
  ready?: number;
  against?: string;
  base?: string | false;
  out?: string;
}

export function addLoginOptions(command: Command): Command {
  return command
    .option('--pages <paths>', 'paths of the pages to open, with commas between', commaList)
    .option('--login <flow>', 'a saved flow that logs in')
    .option('--state <name or file>', 'cookies and storage saved by `browse state save`')
    .option(...JSON_OPTION);
}

export function addAppOptions(command: Command): Command {
  command
    .argument('[url or folder]', "what to open; default: the policy's app")
    .option('--start <command>', 'a command that serves the app on $PORT')
    .option('--build <command>', 'a command to run first')
    .option('--mount <path>', 'serve the folder under this path, such as /docs')
    .option('--ready <duration>', 'how long --start may take to answer (default: 60s)', duration)
    .option('--against <url or folder>', 'the app to compare with')
    .option(...BASE_OPTION)
    .option('--no-base', 'compare with nothing')
    .option('--out <folder>', 'where the HTML, JUnit and JSON reports go (default: under .gstack/reports)');
  return addLoginOptions(command);
}

export function commaList(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms) return ms;
  throw new InvalidArgumentError('Give a time with its unit, such as 90s or 10m.');
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}
