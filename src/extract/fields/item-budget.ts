import { detached } from '../detached.js';

const MAX_EXTRACTED_CHARACTERS = 32_000_000;
// So that a million empty values count too.
const COST_OF_A_VALUE = 16;

/** Bounds what one page yields. Nested matches each repeat the markup inside them, which can multiply a page. */
export class ItemBudget {
  private left = MAX_EXTRACTED_CHARACTERS;

  /** Gives the text back, free of the page that it came from. */
  spend(text: string | null): string | null {
    this.charge(text?.length ?? 0);
    return text && detached(text);
  }

  charge(characters: number): void {
    this.left -= characters + COST_OF_A_VALUE;
    if (this.left < 0) throw new Error(`its fields hold more than ${MAX_EXTRACTED_CHARACTERS} characters`);
  }
}
