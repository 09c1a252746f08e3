// Reads a rendered page. PageReader runs this in an isolated world, and fills in the two names that start with $.
var reader = (() => {
  const NEXT_TO_NO_TEXT = 200;
  const MORE = new RegExp($MORE_LABELS, 'iu');
  const HIDDEN_MARK = $HIDDEN_MARK;
  const UNSEEN = new Set(['head', 'script', 'style', 'noscript', 'template', 'title']);
  const RAW_TEXT = new Set(['script', 'style', 'xmp', 'iframe', 'noembed', 'noframes', 'noscript']);
  const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
  const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  const FURNITURE = 'nav, header, footer, aside, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=dialog]';
  const MEDIA = 'img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea';
  const BUSY = '[aria-busy=true], [role=progressbar], [class*=spinner i], [class*=skeleton i], [class*=loader i], [class*=loading i]';
  const WAITING = 'loading|connecting|reconnecting|fetching|initiali[sz]ing|please wait|one moment|just a moment|wird geladen|laden|lädt'
    + '|bitte warten|chargement(?: en cours)?|cargando|conectando|carregando|caricamento|загрузка|подключение|読み込み中|加载中|正在加载';
  const PLACEHOLDER = new RegExp(`^(?:${WAITING})(?:,? please wait| data| content| page)?[.…! ]*$|^(?:${WAITING}).{0,40}(?:\\.\\.\\.|…)$`
    + '|^(?:oops\\W+)?(?:something went wrong|application error|an? (?:unexpected )?error (?:has )?occurred|(?:failed|unable) to (?:load|fetch|connect))'
    + '|enable javascript|requires javascript', 'iu');
  const BUTTONS = 'button, a, input[type=button], [role=button]';
  let html = '';
  let summary = null;

  const escape = text => text.replace(/[&<>"]/g, c => ESCAPES[c]);

  const isShown = element => element.getClientRects().length > 0;

  // The children as they are shown: a shadow root replaces its host's, and a slot shows what is assigned to it.
  function shownChildren(element) {
    const assigned = element.localName === 'slot' && element.assignedNodes ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
  }

  function* roots(root = document) {
    yield root;
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot) yield* roots(element.shadowRoot);
    }
  }

  const findAll = selector => [...roots()].flatMap(root => [...root.querySelectorAll(selector)]);

  // An invisible element that keeps its room waits for an animation to bring it in, so it does not count as hidden.
  function isHidden(element) {
    const style = getComputedStyle(element);
    return style.display === 'none'
      || (style.visibility !== 'visible' && (['absolute', 'fixed'].includes(style.position) || element.offsetHeight === 0));
  }

  const isUnseen = element => UNSEEN.has(element.localName) || isHidden(element);

  // What opens in the flow of the text below a control, as an answer does below its question, is content.
  function isFolded(element) {
    const control = element.previousElementSibling;
    return control && getComputedStyle(element).position === 'static' && isShown(control) && control.textContent.trim()
      && !control.matches('a[href]:not([href^="#"]), [aria-haspopup]') && !element.closest(FURNITURE)
      && (control.matches('button, dt') || getComputedStyle(control).cursor === 'pointer');
  }

  // Returns the first texts that an element shows, and whether it shows media or a spinner.
  function glance(top, skipped) {
    const found = { texts: [], length: 0, hasMedia: false, isBusy: false };
    (function visit(node) {
      if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
        found.texts.push(node.data.trim());
        found.length += node.data.trim().length;
      }
      if (node.nodeType !== Node.ELEMENT_NODE || isUnseen(node) || (node !== top && node.matches(skipped))) return;
      found.isBusy ||= node.matches(BUSY) && !node.textContent.trim() && node.offsetHeight > 0;
      found.hasMedia ||= node.matches(MEDIA) && !node.closest(BUSY);
      for (const child of shownChildren(node)) {
        if (found.length < NEXT_TO_NO_TEXT) visit(child);
      }
    })(top);
    return found;
  }

  // Looks at the main element, unless the page has its text elsewhere.
  function glanceAtContent() {
    const top = document.body ?? document.documentElement;
    const main = findAll('main, [role=main]').find(isShown);
    if (!main) return glance(top ?? document.createElement('p'), FURNITURE);
    const inMain = glance(main, 'dialog');
    const elsewhere = inMain.length < NEXT_TO_NO_TEXT && glance(top, FURNITURE + ', a, [id*=cookie i], [class*=cookie i], [id*=consent i]');
    return elsewhere && elsewhere.length >= NEXT_TO_NO_TEXT && !inMain.texts.some(text => PLACEHOLDER.test(text)) ? elsewhere : inMain;
  }

  // Returns the name of a RenderedPage.Content.
  function content() {
    const { texts, length, hasMedia, isBusy } = glanceAtContent();
    if (length >= NEXT_TO_NO_TEXT) return 'full';
    if (isBusy || texts.some(text => PLACEHOLDER.test(text))) return 'placeholder';
    return length || hasMedia ? 'little' : 'blank';
  }

  const labelsOf = control => [control.ariaLabel, control.localName === 'input' ? control.value : control.textContent]
    .filter(label => label && label.length < 200).map(label => label.replace(/\s+/g, ' ').trim());

  const isEnabled = control => isShown(control) && !control.matches(':disabled, [aria-disabled=true], .disabled');

  // Returns the controls that say that they show more. A link to a page is the crawl's to follow, and a form is never sent.
  function moreButtons() {
    const isPressable = element => element.matches(BUTTONS) || (!element.closest(BUTTONS) && getComputedStyle(element).cursor === 'pointer');
    return findAll(BUTTONS + ', div, span').filter(element => (element.childElementCount < 3 || element.matches(BUTTONS))
      && (element.matches(BUTTONS) || !element.firstElementChild?.firstElementChild)
      && labelsOf(element).some(label => MORE.test(label)) && isPressable(element) && isEnabled(element)
      && !(element.form && element.type === 'submit') && !element.querySelector(BUTTONS)
      && !element.closest('[aria-haspopup]:not([aria-haspopup=false]), dialog, [role=dialog], [role=menu]')
      && element.ariaExpanded !== 'true'
      && /^(?:#(?![!/]).*|javascript:.*|)$/i.test(element.closest('a')?.getAttribute('href')?.trim() ?? ''));
  }

  const scrollingBoxes = () => findAll('*').filter(box => box.scrollHeight > box.clientHeight + 1
    && (box === document.scrollingElement || (box.clientHeight > 200 && /auto|scroll/.test(getComputedStyle(box).overflowY))));

  // Rules that a script has inserted are in no element's text. Writing them out keeps the page's look in its HTML.
  const rulesOf = sheet => [...sheet.cssRules].map(rule => rule.cssText).join('\n').replaceAll('</', '<\\/');

  // Writes a node as HTML. `extras` has, by element, HTML to put before it. With `absolute`, links are written in full.
  function write(top, extras = new Map(), absolute = false) {
    const out = [];
    (function visit(node, raw, inHidden) {
      if (node.nodeType === Node.TEXT_NODE) out.push(raw ? node.data : escape(node.data));
      if (node.nodeType !== Node.ELEMENT_NODE) return;
      const name = node.localName;
      const hidden = inHidden || UNSEEN.has(name) || (node instanceof HTMLElement && isHidden(node));
      const folded = hidden && !inHidden && isFolded(node);
      out.push(extras.get(node) ?? '', '<', name);
      for (const { name: key, value } of node.attributes) {
        out.push(' ', key, '="', escape(absolute && key === 'href' && typeof node.href === 'string' ? node.href : value), '"');
      }
      if (hidden && !inHidden && !folded && !UNSEEN.has(name) && !node.hasAttribute('hidden')) out.push(' ', HIDDEN_MARK);
      out.push('>');
      if (VOID.has(name)) return;
      // A parser drops the first line break of these.
      if (['pre', 'textarea'].includes(name) && node.firstChild?.data?.startsWith('\n')) out.push('\n');
      if (name === 'style' && node.sheet && !node.textContent.trim()) out.push(rulesOf(node.sheet));
      for (const child of node.content?.childNodes ?? shownChildren(node)) visit(child, RAW_TEXT.has(name), hidden);
      for (const sheet of (node === document.body ? document : node.shadowRoot)?.adoptedStyleSheets ?? []) {
        out.push('<style>', rulesOf(sheet), '</style>');
      }
      out.push(node === document.body ? extras.get(null) ?? '' : '', '</', name, '>');
    })(top, false, false);
    return out.join('');
  }

  function state() {
    const kind = content();
    return { content: kind, empty: kind !== 'full', offersMore: moreButtons().length > 0 };
  }

  // A piece never ends between the halves of a surrogate pair.
  const boundary = at => (/[\udc00-\udfff]/.test(html.charAt(at)) ? at + 1 : at);

  return {
    roots, findAll, shownChildren, isShown, isUnseen, isEnabled, glanceAtContent, moreButtons, scrollingBoxes, write, state,

    unpack: base64 => JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(base64), c => c.charCodeAt(0)))),

    // explorer.js replaces this.
    vanished: () => new Map(),

    find: selector => ({ found: findAll(selector).length > 0 }),

    // Keeps the page's HTML for `piece`, and describes it.
    snapshot() {
      const top = document.documentElement;
      const extras = reader.vanished();
      html = ((document.doctype ? '<!DOCTYPE html>' : '') + (top ? write(top, extras) : '')).replace(/\p{Surrogate}/gu, '\ufffd');
      summary = {
        ...state(),
        length: html.length,
        url: location.href.slice(0, 65536),
        scrolls: scrollingBoxes().length > 0,
        headings: findAll(':is(h1,h2,h3,h4,h5,h6)[id]').slice(0, 5000)
          .map(heading => encodeURI(heading.id.slice(0, 200).replace(/\p{Surrogate}/gu, ''))),
      };
      return summary;
    },

    lastSnapshot: () => summary,

    piece: (from, to) => ({ text: html.slice(boundary(from), boundary(to)) }),
  };
})();
