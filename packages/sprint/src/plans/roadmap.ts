import { keyOf, NUMBER } from './ids.ts';
import type { Phase } from './types.ts';

const HEADING = new RegExp(`^#{1,5} +(?:[^\\w\\s]+ *)?Phase +(${NUMBER}) *(?:[:.–—-] *(.*))?$`, 'i');
const CHECKBOX = new RegExp(`^\\s*[-*] +\\[([ x])\\] +\\**Phase +(${NUMBER}) *[:.–—-] *([^*]*)`, 'i');
const FIELD = /^\s*(?:[-*] +)?\**(Depends on|Requirements|Lane)\**:\** *(.*)/i;
const REQUIREMENT = /\b[A-Z][A-Z0-9]*(?:-[A-Z0-9]+[a-z]?)+\b|\b[A-Z]{1,4}\d+\b/g;

/** The phases of ROADMAP.md: its `Phase N: Name` headings and checklist, and the fields under each heading. */
export function readRoadmap(text: string): Phase[] {
  const phases = new Map<string, Phase>();
  const named = (number: string, name = '') => {
    const phase = phases.get(keyOf(number)) ?? newPhase(keyOf(number), name.trim());
    phases.set(phase.key, phase);
    return phase;
  };
  let current: Phase | undefined;
  let fenced = false;
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.startsWith('```')) fenced = !fenced;
    if (fenced) continue;
    const [, number, name] = HEADING.exec(line.trimEnd()) ?? [];
    if (line.startsWith('#')) current = number ? named(number, name) : undefined;
    const [, tick, listed, listedName] = CHECKBOX.exec(line) ?? [];
    if (listed) named(listed, listedName).ticked = tick !== ' ';
    const [, field, value = ''] = FIELD.exec(line) ?? [];
    if (current && field)
      readField(current, field.toLowerCase(), value.replace(/<!--.*?-->|\([^)]*\)/g, ''), at + 1);
  }
  return [...phases.values()];
}

export function newPhase(key: string, name: string): Phase {
  return { key, name, dependsOn: [], requirements: [], ticked: false, lines: {} };
}

function readField(phase: Phase, field: string, value: string, line: number): void {
  if (field === 'lane') phase.lane = value.trim() || undefined;
  else if (field === 'requirements') {
    phase.requirements = value.match(REQUIREMENT) ?? [];
    phase.lines.requirements = line;
  } else {
    phase.dependsOn = phasesNamedIn(value);
    phase.lines.dependsOn = line;
  }
}

/** `Phase 1, Phase 2`, `Phases 1 and 2`, `Phases 1-3` or `1, 2`. What follows a dash or "nothing" is a remark. */
function phasesNamedIn(value: string): string[] {
  const [listed = ''] = value.split(/ [–—-]+ (?!\d)|;|\. /);
  if (/^\W*(nothing|none|no\b|n\/a)/i.test(listed)) return [];
  const spelledOut = listed.replace(/\b(\d{1,3}) ?(?:[–-]|to|through) ?(\d{1,3})\b/g, (_range, first, last) =>
    Array.from({ length: Math.max(1, last - first + 1) }, (_, step) => Number(first) + step).join(', '),
  );
  return (spelledOut.match(new RegExp(`(?<![\\w.-])${NUMBER}(?!\\w)`, 'g')) ?? []).map(keyOf);
}

/** The checklist of REQUIREMENTS.md. */
export function readRequirements(text: string): { id: string; ticked: boolean; line: number }[] {
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const [, tick, id] = /^\s*[-*] +\[([ xX])\] +\**([A-Z][A-Z0-9]*(?:-[A-Z0-9]+[a-z]?)+)\b/.exec(line) ?? [];
    return id ? [{ id, ticked: tick !== ' ', line: at + 1 }] : [];
  });
}
