// Scripts are joined without a build, so they share their names. These are the types that they
// share, and what the unchecked files provide: add a name here when a checked file needs it.

// biome-ignore lint/suspicious/noExplicitAny: whatever Python sent
type Json = any;
type Listener = (...details: Json[]) => void;
type Send = (type: string, message?: object, buffers?: ArrayBuffer[]) => void;
type Start = (mounted: { model: Model; root: HTMLElement; send: Send }) => {
  changed: () => void;
  stop?: () => void;
};

interface Model {
  widget_manager?: Json;
  get(trait: string): Json;
  on(event: string, listener: Listener): void;
  off(event: string, listener: Listener): void;
  send(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
}

// What Deno gives browser/pins/compile.mjs
declare module "node:fs";
declare module "pyodide";

// What `cardlab export` puts above offline.js
declare const SITE: { files: string[]; version: string };

// dom.js
declare function h(selector: string, props?: object, ...children: unknown[]): object;
declare function patch(parent: Element, children: unknown[]): void;
declare function button(
  label: string,
  onclick: (event: MouseEvent) => void,
  props?: object,
): object;
declare function download(name: string, data: BlobPart): void;
declare function once<Event>(act: (event: Event) => unknown): (event: Event) => void;

// settings.js
declare function select(choices: unknown[][], value: unknown, set: (value: Json) => void): object;
declare function optionFields(controls: Json[], draft: Json, how: object): object[];

// table/coach.js
declare function change(t: Json, value: number): string;
declare function gridLine(left: number, right: number, y: number, label: unknown): object;
declare function quoted(words: string): string;
declare function sentence(words: string): string;
declare function suited(words: string): unknown[];
declare function ticks(low: number, high: number): number[];

// table/motion.js
declare function bringIntoView(t: Json, selector: string): void;

// table/time.js and table/main.js
declare function timed(t: Json): boolean;
declare function halted(t: Json): boolean;
declare function claim(t: Json, seat: number, event: Event): void;
declare const cardTable: ReturnType<typeof mount>;

// dom.js and settings.js, and the dashboard's part.js and setup.js
declare function filePicker(
  label: string,
  accept: string,
  take: (file: File) => Promise<void>,
): object;
declare function readUpTo(file: File, mostBytes: number): Promise<ArrayBuffer>;
declare function count(number: number): string;
declare function labelled(label: string, input: object): object;
declare function trouble(text: string): object;
declare function send(part: Json, type: string, message?: object, buffers?: ArrayBuffer[]): void;
declare function sendSizes(part: Json): void;
declare function covered(t: Json): boolean;
declare function working(progress: number): object;
declare function amount(t: Json, value: number): string;

// dashboards/part.js
declare function bringUp(element: Element): void;
declare function mountPart(traits: string[], draw: Listener, drawn: Listener): object;
