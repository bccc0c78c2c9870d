/** A text that tries to be markup and to hide characters, and how a page must show it. */
export const HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--<script>\u202egnp\u200b';
export const SPELT = '</script><img src=x onerror="window.hacked=1"><!--<script>\\u202egnp\\u200b';
