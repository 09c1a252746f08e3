// Presses and scrolls a page, and keeps what a step takes away. It runs after reader.js, and Explorer calls it.
// A token is a text that the page shows, or the target of a link.
var explorer = (() => {
  const { findAll, shownChildren, isUnseen, isEnabled, write } = reader;
  const ROW_TAGS = new Set(['li', 'tr', 'article']);
  const MOST_TOKENS_OF_A_ROW = 200;
  const SHORT_TEXT = 40;
  const MUCH_TEXT = 200;
  const LINK = '\0';

  // Every row and link that was ever shown. A list may reuse its elements, so each is kept as HTML.
  const rows = new Map();
  const links = new Map();
  const statesSeen = new Set();
  const spentButtons = new Set();
  const provenButtons = new Set();
  let selector, pressesUnasked, room, tokens, pressed;

  // The page changes by itself, as one with a clock does.
  let ticks = false;
  let isFirstSight = true;

  const shapeOf = token => token.replace(/\d+/g, '');

  const pathOf = element => (element ? `${pathOf(element.parentElement)}>${element.localName}.${element.classList[0] ?? ''}` : '');

  // Returns the page's tokens in order, and for each element where its own lie among them.
  function scan() {
    const all = [];
    const ranges = new Map();
    (function visit(node) {
      if (node.nodeType === Node.TEXT_NODE && node.data.trim()) all.push(node.data.trim());
      if (node.nodeType !== Node.ELEMENT_NODE || isUnseen(node)) return;
      const start = all.length;
      if (node.localName === 'a' && node.hasAttribute('href')) all.push(LINK + node.href);
      for (const child of shownChildren(node)) visit(child);
      if (all.length > start) ranges.set(node, [start, all.length]);
    })(document.body ?? document.createElement('p'));
    return { all, ranges };
  }

  function keep(map, key, element, more) {
    if (map.has(key)) return;
    const html = write(element, undefined, true);
    room -= html.length;
    map.set(key, { html, ...more() });
  }

  // A row is one of several like siblings, or else a block of text. It is known by the tokens that it shares with none of them.
  function keepRows(list, { all, ranges }) {
    const children = [...shownChildren(list)].filter(child => ranges.has(child));
    const count = items => items.reduce((sum, item) => sum.set(item, (sum.get(item) ?? 0) + 1), new Map());
    const tokensOf = child => all.slice(...ranges.get(child));
    const kindOf = child => `${child.localName}.${child.classList[0] ?? ''}`;
    const kinds = count(children.map(kindOf));
    let uses;
    for (const child of children.filter(each => !each.matches('button, nav'))) {
      const [start, end] = ranges.get(child);
      const isRow = (ROW_TAGS.has(child.localName) || kinds.get(kindOf(child)) > (child.className ? 1 : 2))
        && (end - start <= MOST_TOKENS_OF_A_ROW || kinds.get(kindOf(child)) > 2);
      if (!isRow && ![...child.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
        keepRows(child, { all, ranges });
        continue;
      }
      keep(rows, tokensOf(child).join('\n'), child, () => {
        uses ??= count(children.flatMap(each => [...new Set(tokensOf(each))]));
        const labels = new Set([...child.querySelectorAll('button, a[href^="#"]')].filter(each => ranges.has(each)).flatMap(tokensOf));
        const own = tokensOf(child).filter(token => uses.get(token) === 1 && !labels.has(token));
        return { element: child, isRow, isFirstSight, list, path: pathOf(list), tag: child.localName, own };
      });
    }
  }

  function note(page) {
    if (document.body) keepRows(document.body, page);
    for (const element of page.ranges.keys()) {
      if (element.localName === 'a' && element.hasAttribute('href')) keep(links, LINK + element.href, element, () => ({}));
    }
    tokens = page.all;
    isFirstSight = false;
  }

  function hashOf(texts) {
    let hash = 0;
    for (const text of texts) for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
    return `${texts.length} ${hash}`;
  }

  // Frameworks make their elements anew, so a button is known by its label and the text around it.
  function withKeys(buttons) {
    const uses = new Map();
    return buttons.map(button => {
      let around = button;
      while (around.parentElement && around.textContent.trim() === button.textContent.trim()) around = around.parentElement;
      const key = (button.textContent + around.textContent.replace(button.textContent, '').slice(0, 300)).replace(/\d/g, '').slice(0, 150);
      uses.set(key, (uses.get(key) ?? 0) + 1);
      return { button, key: key + uses.get(key) };
    });
  }

  function buttons() {
    const named = selector ? findAll(selector).filter(isEnabled) : [];
    const unnamed = pressesUnasked ? reader.moreButtons().filter(button => !named.includes(button)) : [];
    return withKeys([...named, ...unnamed]).map((each, place) => ({ ...each, isNamed: place < named.length }));
  }

  function click(button) {
    const event = { bubbles: true, cancelable: true, composed: true, view: window };
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      button.dispatchEvent(new (type.startsWith('mouse') ? MouseEvent : PointerEvent)(type, event));
    }
  }

  // Returns whether the last press has put another page in the place of this one.
  function hasLeft(page) {
    if (!pressed || pressed.isNamed || location.href === pressed.url) return false;
    const shown = new Set(page.all);
    return pressed.lead.filter(text => shown.has(text)).length <= pressed.lead.length / 2;
  }

  // Returns the HTML of the rows that are no longer shown, by the element that it goes before. Null stands for the page's end.
  reader.vanished = () => {
    const page = scan();
    const present = new Set(page.all);
    const extras = new Map();
    const add = (place, html) => extras.set(place, (extras.get(place) ?? '') + html);
    const tokensOf = element => (page.ranges.has(element) ? page.all.slice(...page.ranges.get(element)) : []);
    const shapes = new Set(page.all.map(shapeOf));
    // A teaser that has grown is not lost. Nor is a count or a clock that has moved on.
    const isLost = (row, token) => !present.has(token)
      && !tokensOf(row.element).some(now => now.startsWith(token.replace(/[.…\s]+$/, '')) && token.length > SHORT_TEXT / 2)
      && !(token.length < SHORT_TEXT && shapes.has(shapeOf(token)) && !token.startsWith(LINK)
        && (!row.isRow || (ticks && tokensOf(row.element).includes(row.own[0]))));
    // Rows go before the first of their kind, and other blocks before the first that has changed.
    const placeIn = (list, row) => [...shownChildren(list)].find(child => (row.isRow ? child.localName === row.tag
      : page.ranges.has(child) && rows.get(tokensOf(child).join('\n'))?.isFirstSight === false));
    const places = new Map();
    for (const [key, row] of rows) {
      if (!row.own.some(token => isLost(row, token))) continue;
      const kind = row.list.isConnected ? row.list : row.path;
      if (!places.has(kind)) {
        const lists = row.list.isConnected ? [row.list] : [...page.ranges.keys()].filter(each => each.localName === row.list.localName && pathOf(each) === row.path);
        places.set(kind, lists.map(list => placeIn(list, row)).find(Boolean) ?? null);
      }
      const place = places.get(kind);
      add(place, place || row.tag !== 'tr' ? row.html : `<table>${row.html}</table>`);
      key.split('\n').forEach(token => present.add(token));
    }
    const lost = [...links].filter(([token]) => !present.has(token));
    if (lost.length) add(null, `<div hidden>${lost.map(([, link]) => link.html).join('')}</div>`);
    return extras;
  };

  return {
    start(namedButton, unasked, characters) {
      [selector, pressesUnasked, room, pressed] = [namedButton, unasked, characters, null];
      tokens = scan().all;
    },

    lookUntouched() {
      const page = scan();
      ticks = hashOf(page.all) !== hashOf(tokens);
      note(page);
      statesSeen.add(hashOf(tokens));
      return { hasNamedButton: selector !== '' && findAll(selector).length > 0 };
    },

    press() {
      const all = buttons();
      // The last one goes on while it works, or a pager's two buttons would undo each other.
      const open = all.filter(({ key }) => !spentButtons.has(key));
      const next = open.find(({ key }) => key === pressed?.key) ?? open[0];
      if (!next) return { pressed: false };
      pressed = { ...next, among: all.length, url: location.href, lead: reader.glanceAtContent().texts, size: tokens.length };
      // It may lead away for good.
      if (!pressed.isNamed && !provenButtons.has(next.key)) reader.snapshot();
      click(next.button);
      return { pressed: true };
    },

    // Says what the last step did.
    look() {
      const page = scan();
      if (hasLeft(page)) return { wentTo: location.href.slice(0, 65536) };
      const before = new Set(tokens);
      const added = page.all.filter(token => !before.has(token));
      // A clock changes only its digits.
      const shapes = new Set(tokens.map(shapeOf));
      const isNew = !ticks || page.all.length > tokens.length || added.length > 3
        || added.some(token => token.startsWith(LINK) || !shapes.has(shapeOf(token)));
      const grew = added.length > 0 && isNew && !statesSeen.has(hashOf(page.all));
      const addedText = added.filter(token => !token.startsWith(LINK)).join('').length;
      const addedLinks = added.filter(token => token.startsWith(LINK + location.origin) && !token.includes('#')).length;
      statesSeen.add(hashOf(page.all));
      if (grew && pressed) provenButtons.add(pressed.key);
      note(page);
      return { grew, grewMuch: grew && (addedText >= MUCH_TEXT || addedLinks > 0 || added.length > 4), full: room < 0 };
    },

    goBack() {
      spentButtons.add(pressed.key);
      pressed.url = null;
      // The page may start over, and must then be led through the same states again.
      statesSeen.clear();
      history.back();
    },

    // A button that has hidden something is a toggle, and is pressed once more.
    giveUpOnButton() {
      // If it has gone, its key may have passed to the next one.
      if (buttons().length >= pressed.among) spentButtons.add(pressed.key);
      const hid = tokens.length < pressed.size && reader.isShown(pressed.button) && !pressed.isNamed;
      if (hid) click(pressed.button);
      return { pressed: hid };
    },

    // Moves the page and each scrolling box on by a screen, as lazy loaders must see their part pass.
    scroll() {
      pressed = null;
      const moved = reader.scrollingBoxes().filter(box => {
        const before = box.scrollTop;
        box.scrollBy({ top: Math.min(innerHeight, box.clientHeight) * 0.9, behavior: 'instant' });
        return box.scrollTop !== before;
      });
      return { atEnd: moved.length === 0 };
    },

    jumpToEnd() {
      for (const box of reader.scrollingBoxes()) box.scrollTo({ top: box.scrollHeight, behavior: 'instant' });
    },
  };
})();
