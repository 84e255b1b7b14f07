export const NAME_PATTERN = /^[a-z0-9]+(-[a-z0-9]+)*$/;
export const NAME_RULE = 'lowercase letters and digits, joined by single hyphens';
export const LONGEST_SKILL_NAME = 64;
