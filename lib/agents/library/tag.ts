import { Results } from '../lua/vm.ts';
import { findTags, type Tag } from '../syntax/tags.ts';
import { settings, text, texts } from '../values.ts';
import { type ApiFunction, type ApiModule, define, extrude } from './define.ts';

const extractor = (arrange: (tags: Tag[]) => unknown): ApiFunction =>
  define({ content: text, names: texts, options: settings({ extrude }) }, ({ content, names, options }) => {
    const { tags, rest } = findTags(content, names);
    return options.extrude ? new Results(arrange(tags), rest) : arrange(tags);
  });

export const tag: ApiModule = {
  extract: extractor((tags) => tags),
  extract_as_map: extractor((tags) => Object.fromEntries(tags.map((found) => [found.tag, found]))),
  extract_as_multi_map: extractor((tags) => {
    const names = [...new Set(tags.map((found) => found.tag))];
    return Object.fromEntries(names.map((name) => [name, tags.filter((found) => found.tag === name)]));
  }),
};
