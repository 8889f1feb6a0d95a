import type { Json } from '../../model/definition.js';
import { ItemBudget } from './item-budget.js';

export interface FieldSource {
  readonly budget: ItemBudget;
  /** The article's value for a `from`. */
  computed(name: string): Json;
}

export const withoutArticle = (): FieldSource => ({ budget: new ItemBudget(), computed: (): Json => null });
