import type { BrowserContext, Download, Page } from 'playwright';
import type { Chrome } from '../chrome/chrome.ts';
import type { PageDocument } from '../chrome/document.ts';
import { Dialogs } from './dialogs.ts';
import { downloadFile } from './files.ts';
import type { Setup } from './setup.ts';
import { Tab } from './tab.ts';

const MOST_NEWS = 10;

/** One set of tabs and cookies: the user's, or a paired agent's. */
export class Session {
  tabs: Tab[] = [];
  readonly dialogs: Dialogs;
  /** The rest of the last output that was cut. */
  unread = '';
  /** Set by `download`, which saves the next one itself. */
  onDownload: ((download: Download) => void) | undefined;
  /** Counts every tab there has been. */
  tabsOpened = 0;
  /** Files on their way to the output folder. */
  readonly saving = new Set<string>();
  private current: Tab | undefined;
  private readonly adopted = new WeakMap<Page, Promise<Tab>>();
  private news: string[] = [];

  constructor(
    readonly chrome: Chrome,
    readonly context: BrowserContext,
    readonly setup: Setup,
    readonly root: string,
  ) {
    this.dialogs = new Dialogs(context, (news) => this.tell(news));
    context.on('page', (page) => this.adopt(page).catch(() => {}));
  }

  async start(): Promise<this> {
    if (this.setup.routes.size > 0) await this.setup.applyRoutes(this.context);
    const [ready] = this.context.pages();
    this.current = ready ? await this.adopt(ready) : await this.newTab();
    return this;
  }

  get tab(): Tab {
    if (!this.current) throw new Error('The tab has closed.');
    return this.current;
  }

  switchTo(tab: Tab): void {
    this.current = tab;
  }

  async newTab(): Promise<Tab> {
    return this.adopt(await this.context.newPage());
  }

  /** Makes sure that there is a live tab. Says so if one had crashed. */
  async mend(): Promise<string[]> {
    const crashed = this.current?.watch.hasCrashed ? this.current : undefined;
    if (crashed || !this.current) this.current = await this.newTab();
    await crashed?.page.close();
    return crashed
      ? [
          `Tab ${crashed.number} had crashed. Lost: its page and refs. Cookies are kept, and a new tab is open.`,
        ]
      : [];
  }

  /** Numbers only ever go up, so no ref is used for two elements. */
  refOf(document: PageDocument, id: number): string {
    document.refs[id] ??= this.setup.carried.nextRef++;
    return `@e${document.refs[id]}`;
  }

  tell(news: string): void {
    if (this.news.length < MOST_NEWS) this.news.push(news);
    else this.news[MOST_NEWS] = 'and more of the same kind';
  }

  /** What has happened since this was last asked. */
  takeNews(): string[] {
    const ofTab = this.current ? [...this.current.takeMove(), ...this.current.watch.activity.takeNews()] : [];
    return [...ofTab, ...this.news.splice(0)];
  }

  private adopt(page: Page): Promise<Tab> {
    const adoption = this.adopted.get(page) ?? this.makeTab(page);
    this.adopted.set(page, adoption);
    return adoption;
  }

  private async makeTab(page: Page): Promise<Tab> {
    page.on('download', (download) => (this.onDownload ? this.onDownload(download) : this.keep(download)));
    const [watch, opener] = await Promise.all([this.chrome.watchOf(page), page.opener()]);
    const tab = new Tab(++this.tabsOpened, page, watch);
    this.tabs.push(tab);
    page.on('close', () => this.forget(tab));
    if (opener) this.tell(`opened tab ${tab.number}: ${watch.url}`);
    await Promise.all([tab.dress(this.setup.carried), this.setup.applyHeaders(page)]);
    return tab;
  }

  private forget(tab: Tab): void {
    this.tabs = this.tabs.filter((each) => each !== tab);
    if (this.dialogs.open?.page() === tab.page) this.dialogs.open = undefined;
    if (this.current !== tab) return;
    this.current = this.tabs.at(-1);
    this.tell(`tab ${tab.number} closed${this.current ? `; now on tab ${this.current.number}` : ''}`);
  }

  private async keep(download: Download): Promise<void> {
    const path = downloadFile(this.root, download.suggestedFilename(), this.saving);
    this.saving.add(path);
    try {
      await download.saveAs(path);
      this.tell(`downloaded: ${path}`);
    } catch {
      this.tell(`download failed: ${download.url()}`);
    }
    this.saving.delete(path);
  }
}
