import { isCancel, multiselect, select } from '@clack/prompts';
import { GstackError } from '@gstack/core';
import { HOSTS, type Host } from '@gstack/hooks';
import { PROFILES, type Profile } from './profile/choices.ts';

function answered<T>(answer: T | symbol): T {
  if (isCancel(answer)) throw new GstackError('usage', 'Stopped. Nothing was changed.');
  return answer as T;
}

export async function askProfile(): Promise<Profile> {
  const options = Object.entries(PROFILES).map(([value, hint]) => ({ value, hint }));
  return answered(
    await select({ message: 'Which profile should the policy start from?', options }),
  ) as Profile;
}

export async function askHosts(detected: Host[]): Promise<Host[]> {
  const names = answered<string[]>(
    await multiselect({
      message: 'Which coding agents does the team use?',
      options: HOSTS.map(({ name, title }) => ({ value: name, label: title })),
      initialValues: detected.map(({ name }) => name),
      required: false,
    }),
  );
  return HOSTS.filter(({ name }) => names.includes(name));
}

export async function askReviewer(found: string[]): Promise<string | undefined> {
  const options = [
    { value: '', label: 'Nobody for now' },
    ...found.map((value) => ({ value, label: value })),
  ];
  const message = 'Who should review when you run `gstack run review`? The change is sent to it.';
  return answered<string>(await select({ message, options })) || undefined;
}
