/** The text of one item of a list, or of one document without its items. */
export interface Piece {
  readonly text: string;
  /** For an item, its document up to it. */
  readonly before?: string;
  /** The text has ended within a document. */
  readonly isCut?: boolean;
}

export interface Splitter {
  /** The length of the longest piece that is not yet whole. */
  readonly held: number;
  push(text: string): Iterable<Piece>;
  end(): Iterable<Piece>;
}
