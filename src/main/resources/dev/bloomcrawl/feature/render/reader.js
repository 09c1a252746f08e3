// Reads a rendered page. PageReader runs this in an isolated world, and fills in the names that start with $.
var reader = (() => {
  const NEXT_TO_NO_TEXT = 200;
  const MORE = new RegExp($MORE_LABELS, 'iu');
  const HIDDEN_MARK = $HIDDEN_MARK;
  const REVEALED_MARK = $REVEALED_MARK;
  const UNSEEN = new Set(['head', 'script', 'style', 'noscript', 'template', 'title']);
  const RAW_TEXT = new Set(['script', 'style', 'xmp', 'iframe', 'noembed', 'noframes', 'noscript']);
  const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
  const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  const FURNITURE = 'nav, header, footer, aside, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=dialog]';
  const MEDIA = 'img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea';
  const SPINNER = /(?:^|[\s_-])(?:spinner|skeleton|loader|loading)/i;
  const CONSENT = /cookie|consent|privacy|datenschutz|confidentialité|privacidad/i;
  const ACCEPT = /accept|agree|akzeptieren|zustimmen|aceptar/i;
  const WAITING = 'loading|connecting|reconnecting|fetching|initiali[sz]ing|please wait|one moment|just a moment|wird geladen|lädt'
    + '|bitte warten|chargement(?: en cours)?|cargando|conectando|carregando|caricamento|загрузка|подключение|読み込み中|加载中|正在加载';
  const PLACEHOLDER = new RegExp(`^(?:${WAITING})(?:,? please wait| data| content| page)?[.…! ]*$|^(?:${WAITING}).{0,40}(?:\\.\\.\\.|…)$`
    + '|^(?:oops\\W+)?(?:something went wrong|application error|an? (?:unexpected )?error (?:has )?occurred|(?:failed|unable) to (?:load|fetch|connect))'
    + '|enable javascript|requires javascript', 'iu');
  const POP_UPS = '[aria-haspopup]:not([aria-haspopup=false]), dialog, [role=dialog], [role=menu]';
  const CAPTIONS = 'h2, h3, h4, h5, h6, dt';
  const BUTTONS = 'button, a, input[type=button], [role=button]';
  let html = '';
  let summary = null;

  const escape = text => text.replace(/[&<>"]/g, c => ESCAPES[c]);

  const isShown = element => element.getClientRects().length > 0;

  // The children as they are shown: a shadow root replaces its host's, and a slot shows what is assigned to it.
  // A date keeps the text that the server gave it, as "3 days ago" is soon wrong.
  function shownChildren(element) {
    if (element.hasAttribute('datetime') && element.textContent.trim()) return element.childNodes;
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

  // What opens in the flow of the text below a control is content, as an answer below its question is. So is one of some like
  // panels of which a control shows one at a time.
  function isFolded(element) {
    const around = element.parentElement;
    if (!around || !element.textContent.trim() || element.closest(FURNITURE + ', form, [role=menu], [role=alert], [role=status]')) return false;
    const isControl = control => isShown(control) && !control.matches('a[href]:not([href^="#"]), [aria-haspopup]')
      && (control.matches('button, dt, label, [aria-expanded]') || getComputedStyle(control).cursor === 'pointer');
    const before = element.previousElementSibling;
    const caption = before?.matches('h1, h2, h3, h4, h5, h6') || before?.childElementCount === 1 ? [before, ...before.children] : [before];
    if (getComputedStyle(element).position === 'static' && before?.textContent.trim() && caption.some(isControl)) return true;
    const kind = element.classList[0];
    const shownTwins = kind && around.childElementCount <= 50 ? [...around.getElementsByClassName(kind)].filter(isShown) : [];
    return shownTwins.length === 1 && shownTwins[0].parentElement === around
      && [...(around.parentElement ?? around).querySelectorAll('button, a[href^="#"], label, li, [onclick]')].slice(0, 50).some(isControl);
  }

  const isSpinner = element => element.offsetHeight > 0 && !element.textContent.trim()
    && (element.matches('[aria-busy=true], [role=progressbar]:not([aria-valuenow])') || SPINNER.test(element.getAttribute('class')));

  const isConsentNotice = element => (getComputedStyle(element).position === 'fixed' || CONSENT.test(element.id + element.getAttribute('class')))
    && element.textContent.length < 1500 && CONSENT.test(element.textContent) && !element.querySelector('main, article');

  // Returns the first texts that an element shows, and whether it shows media, or a sign that it is not done.
  function glance(top, skipped) {
    const found = { texts: [], length: 0, hasMedia: false, isBusy: false };
    (function visit(node) {
      if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
        found.texts.push(node.data.trim());
        found.length += node.data.trim().length;
        // A heading may well be one such word.
        found.isBusy ||= PLACEHOLDER.test(node.data.trim()) && !(node.parentElement?.matches('h1, h2, h3') && /^\p{L}+$/u.test(node.data.trim()));
      }
      if (node.nodeType !== Node.ELEMENT_NODE || isUnseen(node) || (node !== top && node.matches(skipped))) return;
      if (node !== top && isConsentNotice(node)) return;
      found.isBusy ||= isSpinner(node);
      found.hasMedia ||= node.matches(MEDIA);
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
    const elsewhere = inMain.length < NEXT_TO_NO_TEXT && glance(top, FURNITURE + ', a');
    return elsewhere && elsewhere.length >= NEXT_TO_NO_TEXT && !inMain.isBusy ? elsewhere : inMain;
  }

  // Returns the name of a RenderedPage.Content.
  function content() {
    const { texts, length, hasMedia, isBusy } = glanceAtContent();
    if (length >= NEXT_TO_NO_TEXT) return 'full';
    const isConsentWall = CONSENT.test(texts.join(' ')) && findAll('button').some(button => isShown(button) && ACCEPT.test(button.textContent));
    if (isBusy || isConsentWall) return 'placeholder';
    if (length || hasMedia) return 'little';
    return document.body && glance(document.body, 'dialog').length ? 'only_menus' : 'blank';
  }

  const labelsOf = control => [control.ariaLabel, control.localName === 'input' ? control.value : control.textContent,
    [...control.childNodes].filter(part => !part.matches?.('[aria-hidden=true], i')).map(part => part.textContent).join('')]
    .filter(label => label && label.length < 200).map(label => label.replace(/\s+/g, ' ').trim());

  const isEnabled = control => isShown(control) && !control.matches(':disabled, [aria-disabled=true], .disabled');

  function labelledAsMore() {
    const isPressable = element => element.matches(BUTTONS) || (!element.closest(BUTTONS) && getComputedStyle(element).cursor === 'pointer');
    return findAll(BUTTONS + ', div, span').filter(element => (element.childElementCount < 3 || element.matches(BUTTONS))
      && (element.matches(BUTTONS) || !element.firstElementChild?.firstElementChild)
      && labelsOf(element).some(label => MORE.test(label)) && isPressable(element) && isEnabled(element) && !element.querySelector(BUTTONS)
      && !element.closest(POP_UPS) && element.ariaExpanded !== 'true');
  }

  // A link to another page is the crawl's to follow.
  function staysOnThePage(element) {
    const link = element.closest('a[href]');
    return !link || /^(?:#(?![!/]).*|javascript:.*)$/i.test(link.getAttribute('href').trim()) || link.href === location.href;
  }

  const sendsAForm = element => element.form && element.type === 'submit';

  // Returns the controls that say that they show more, and that may be pressed unasked.
  const moreButtons = () => labelledAsMore().filter(element => staysOnThePage(element) && !sendsAForm(element));

  // Returns whether it has a button that is never pressed unasked, and behind which there is content that the page does not have yet.
  function mayOfferMore() {
    const hasPanel = control => [document.getElementById(control.getAttribute('aria-controls')), (control.closest(CAPTIONS) ?? control).nextElementSibling]
      .some(panel => panel?.textContent.trim() && !isShown(panel));
    return labelledAsMore().some(sendsAForm) || findAll('[aria-expanded=false]')
      .some(control => isShown(control) && (control.closest(CAPTIONS) ? /\S/ : /[?？]\s*$/).test(control.textContent)
        && !control.closest(FURNITURE + ', ' + POP_UPS) && !hasPanel(control));
  }

  const scrollingBoxes = () => findAll('*').filter(box => box.scrollHeight > box.clientHeight + 1
    && (box === document.scrollingElement || (box.clientHeight >= 100 && /auto|scroll/.test(getComputedStyle(box).overflowY))));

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
      const folded = hidden && !inHidden && !UNSEEN.has(name) && isFolded(node);
      out.push(extras.get(node) ?? '', '<', name);
      for (const { name: key, value } of node.attributes) {
        out.push(' ', key, '="', escape(absolute && key === 'href' && typeof node.href === 'string' ? node.href : value), '"');
      }
      if (folded) out.push(' ', REVEALED_MARK);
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
        mayOfferMore: mayOfferMore(),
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
