import type { Metric, Metrics } from '@gstack/core';
import type { CDPSession } from 'playwright';
import { pathOf, sameOrigin, withoutHashes } from '../app/urls.ts';
import type { Resources, Sample } from './types.ts';

const BY_TYPE: Record<string, Metric> = {
  Document: 'documentBytes',
  Script: 'scriptBytes',
  Stylesheet: 'styleBytes',
  Image: 'imageBytes',
  Font: 'fontBytes',
};

interface Load {
  url: string;
  type: string;
  bytes: number;
  /** On the wire, less the headers, which hold dates and cookies. */
  sent: number;
  failed: boolean;
}

/** Counts what the page loads from now on. The function that it gives adds it up. */
export async function countTraffic(devtools: CDPSession, appUrl: string): Promise<() => Sample> {
  const loads = new Map<string, Load>();
  const change = (id: string, apply: (load: Load) => Partial<Load>) => {
    const load = loads.get(id);
    if (load) Object.assign(load, apply(load));
  };
  devtools.on('Network.requestWillBeSent', ({ requestId, request: { url }, type = 'Other' }) => {
    // Whether a browser asks for an icon, and when, is up to the browser.
    if (!url.startsWith('http') || (type === 'Other' && /icon/.test(url))) return;
    loads.set(requestId, { url, type, bytes: 0, sent: 0, failed: false });
  });
  devtools.on('Network.responseReceived', ({ requestId, response }) => {
    const isPage = response.mimeType === 'text/html';
    change(requestId, () => ({
      sent: -response.encodedDataLength,
      failed: response.status >= 400 || isPage,
    }));
  });
  devtools.on('Network.dataReceived', ({ requestId, dataLength }) => {
    change(requestId, ({ bytes }) => ({ bytes: bytes + dataLength }));
  });
  devtools.on('Network.loadingFinished', ({ requestId, encodedDataLength }) => {
    change(requestId, ({ sent }) => ({ sent: sent + encodedDataLength }));
  });
  devtools.on('Network.loadingFailed', ({ requestId, canceled }) => {
    change(requestId, ({ failed }) => ({ failed: failed || !canceled }));
  });
  await devtools.send('Network.enable');
  return () => addUp([...loads.values()], appUrl);
}

function addUp(loads: Load[], appUrl: string): Sample {
  const none = [...Object.values(BY_TYPE), 'otherBytes', 'bytes', 'transferBytes'].map((metric) => [
    metric,
    0,
  ]);
  const metrics: Metrics = { ...Object.fromEntries(none), requests: loads.length };
  const add = (metric: Metric, amount: number) =>
    Object.assign(metrics, { [metric]: (metrics[metric] ?? 0) + amount });
  const resources: Resources = {};
  const missing: string[] = [];
  for (const { url, type, bytes, sent, failed } of loads) {
    // Vite's dev server names a linked package, as the base's are, by its whole path.
    const path = pathOf(url, appUrl).replace(/^\/@fs\/.*?(?=\/node_modules\/)/, '');
    const name = withoutHashes(path.replace(/[?#].*/, ''));
    resources[name] = (resources[name] ?? 0) + bytes;
    add('bytes', bytes);
    add(BY_TYPE[type] ?? 'otherBytes', bytes);
    add('transferBytes', Math.max(0, sent));
    if (failed && /Script|Stylesheet/.test(type) && sameOrigin(url, appUrl)) missing.push(name);
  }
  return { metrics, resources, missing };
}
