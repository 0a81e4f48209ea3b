import { readFileSync } from 'node:fs';
import { packageFile } from '@gstack/core';
import type * as PageScript from '../page/main.ts';
import type { Payload, Send } from './pipe.ts';

type Api = typeof PageScript;

let script: string | undefined;

/** One document in one frame. It ends when the frame navigates, and its refs end with it. */
export class PageDocument {
  /** The ref number of each element id that has been shown. */
  readonly refs: number[] = [];
  private hasScript = false;

  constructor(
    readonly frameId: string,
    /** The isolated world in which our script runs. */
    readonly world: { id: number; uniqueId: string },
    readonly send: Send,
  ) {}

  async call<Name extends keyof Api>(
    name: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    // One string crosses the protocol several times faster than the same data as objects.
    const expression = `(async () => JSON.stringify(await gstack.${name}(...${JSON.stringify(args)})))()`;
    const { value } = await this.evaluate(expression);
    return value === undefined ? (value as never) : JSON.parse(value);
  }

  /** Makes sure that the script is there, for a Playwright locator that relies on it. */
  async prepare(): Promise<void> {
    if (!this.hasScript) await this.evaluate('0');
  }

  /** The frame that an `<iframe>` holds. */
  async frameIn(id: number): Promise<string | undefined> {
    const { objectId } = await this.evaluate(`gstack.elementOf(${id})`);
    const { node } = await this.send('DOM.describeNode', { objectId });
    await this.send('Runtime.releaseObject', { objectId });
    return /^i?frame$/.test(node.localName) ? node.frameId : undefined;
  }

  /** Tells the script which elements listen for clicks. */
  async findListeners(): Promise<void> {
    const { objectId } = await this.evaluate('document');
    const { listeners } = await this.send('DOMDebugger.getEventListeners', {
      objectId,
      depth: -1,
      pierce: true,
    });
    const forClicks = (listeners as Payload[]).filter(({ type }) =>
      /^(click|mousedown|pointerdown)$/.test(type),
    );
    const world = { executionContextId: this.world.id, objectGroup: 'listeners' };
    const nodes = [...new Set(forClicks.map((listener) => listener.backendNodeId))];
    const found = await Promise.allSettled(
      nodes.map((backendNodeId) => this.send('DOM.resolveNode', { backendNodeId, ...world })),
    );
    const elements = found.flatMap((each) =>
      each.status === 'fulfilled' ? { objectId: each.value.object.objectId } : [],
    );
    await this.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: 'gstack.noteListeners',
      arguments: elements,
    });
    await this.send('Runtime.releaseObjectGroup', { objectGroup: world.objectGroup });
  }

  private async evaluate(expression: string): Promise<Payload> {
    script ??= readFileSync(packageFile('dist/browse-page.js'), 'utf8');
    const prelude = this.hasScript ? '' : `${script};`;
    this.hasScript = true;
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression: prelude + expression,
      uniqueContextId: this.world.uniqueId,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }
}
