// Reads a rendered page. PageLoad runs this in an isolated world, and then calls the functions of `reader`.
var reader = (() => {
  const NEXT_TO_NO_TEXT = 200;
  const UNSEEN = new Set(['script', 'style', 'noscript', 'template', 'title']);
  const RAW_TEXT = new Set(['script', 'style', 'xmp', 'iframe', 'noembed', 'noframes', 'noscript']);
  const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
  const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  const SIGN_IN = /\b(?:log|sign)[-_ ]?[io]n\b|anmelden|connexion|connecter|iniciar|entrar|accedi|inloggen|войти|ログイン|登录/i;
  const SIGN_UP = /sign[-_ ]?up|regist|create|\bjoin/i;
  const OTHER_ACTION = /forgot|reset|cancel|\bshow|\bhide|reveal|toggle|visib|clear|help|passkey|\blink\b|\bwith (?!password|e-?mail)/i;
  const BUTTONS = 'button, input[type=submit], input[type=button], input[type=image], [role=button]';
  let html = '';
  let lastFilled = null;

  const decode = base64 => new TextDecoder().decode(Uint8Array.from(atob(base64), c => c.charCodeAt(0)));

  const escape = text => text.replace(/[&<>"]/g, c => ESCAPES[c]);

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

  function textLength(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim().length;
    if (node.nodeType !== Node.ELEMENT_NODE || UNSEEN.has(node.localName)) return 0;
    let length = 0;
    for (const child of shownChildren(node)) length += textLength(child);
    return length;
  }

  function flatten(node, out, raw) {
    if (node.nodeType === Node.TEXT_NODE) out.push(raw ? node.data : escape(node.data));
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    out.push('<', node.localName);
    for (const { name, value } of node.attributes) out.push(' ', name, '="', escape(value), '"');
    out.push('>');
    if (VOID.has(node.localName)) return;
    for (const child of shownChildren(node)) flatten(child, out, RAW_TEXT.has(node.localName));
    out.push('</', node.localName, '>');
  }

  // Rules that a script has inserted are in no element's text. Writing them there keeps the page's look in its HTML.
  function writeOutStyles(root) {
    const textOf = sheet => [...sheet.cssRules].map(rule => rule.cssText).join('\n').replaceAll('</', '<\\/');
    for (const style of root.querySelectorAll('style')) {
      if (style.sheet && !style.textContent.trim()) style.textContent = textOf(style.sheet);
    }
    for (const sheet of root.adoptedStyleSheets) {
      (root.body ?? root).append(Object.assign(document.createElement('style'), { textContent: textOf(sheet) }));
    }
  }

  const labelOf = button => [button.ariaLabel, button.title, button.localName === 'input' ? button.value : button.textContent].join(' ');

  const isShown = element => element.getClientRects().length > 0;

  // Returns the first of the items with the highest score.
  const best = (items, score) => items.reduce((first, next) => (score(next) > score(first) ? next : first), items[0]);

  // Turns a list of signs into a score, in which each outweighs all those after it.
  const weigh = (...signs) => signs.reduce((score, sign) => 2 * score + (sign ? 1 : 0), 0);

  // Returns the smallest part of the page around a control that has all the named controls and a button.
  function groupAround(control, names) {
    let group = control.form ?? control.parentNode;
    while (group.parentNode && !(names.every(name => controlIn([group], name)) && (group === control.form || group.querySelector(BUTTONS)))) {
      group = group.parentNode;
    }
    return group;
  }

  function controlIn(groups, name) {
    const controls = groups.flatMap(group => [...group.querySelectorAll('input, select, textarea')]);
    return controls.find(control => control.name === name) ?? controls.find(control => control.id === name);
  }

  // Scores how much a form is like a login, as one to sign up may have the same fields. LoginForm does the same.
  function likeness(group) {
    const passwords = [...group.querySelectorAll('input[type=password]')];
    const autocomplete = passwords.map(password => password.getAttribute('autocomplete')).join(' ');
    const button = best([...group.querySelectorAll(BUTTONS)], each => weigh(!OTHER_ACTION.test(labelOf(each))));
    const words = [group.getAttribute?.('action'), group.getAttribute?.('id'), button ? labelOf(button) : ''].join(' ');
    return weigh(passwords.length === 1, /current-password/i.test(autocomplete), !SIGN_UP.test(words),
      !/new-password/i.test(autocomplete), SIGN_IN.test(words), passwords.some(isShown));
  }

  // A piece never ends between the halves of a surrogate pair.
  const boundary = at => (/[\udc00-\udfff]/.test(html.charAt(at)) ? at + 1 : at);

  return {
    state(selectorInBase64) {
      const selector = decode(selectorInBase64);
      const text = document.documentElement ? textLength(document.documentElement) : 0;
      return {
        empty: text < NEXT_TO_NO_TEXT,
        size: text + document.getElementsByTagName('*').length,
        matched: selector === '*' || [...roots()].some(root => root.querySelector(selector)),
      };
    },

    // Moves the page and each scrolling box on by a screen, as lazy loaders must see their part pass.
    // Returns whether all were at their end already.
    scroll() {
      const boxes = [...roots()].flatMap(root => [...root.querySelectorAll('*')])
        .filter(box => box === document.scrollingElement || (box.clientHeight > 200 && box.scrollHeight > box.clientHeight));
      let atEnd = true;
      for (const box of boxes) {
        const before = box.scrollTop;
        box.scrollBy({ top: Math.max(innerHeight, (box.scrollHeight - before) / 4), behavior: 'instant' });
        atEnd &&= box.scrollTop === before;
      }
      return atEnd;
    },

    // Types values into the controls that have those names or ids. Returns false, and types nothing, if one is missing.
    fill(fieldsInBase64) {
      const fields = Object.entries(JSON.parse(decode(fieldsInBase64)));
      const names = fields.map(([name]) => name);
      const passwords = [...roots()].flatMap(root => [...root.querySelectorAll('input[type=password]')]);
      const login = best(passwords.filter(password => names.includes(password.name) || names.includes(password.id))
        .map(password => groupAround(password, names)), likeness);
      const typed = fields.map(([name, value]) => [(login && controlIn([login], name)) ?? controlIn([...roots()], name), value]);
      if (typed.some(([control]) => !control)) return false;
      for (const [control, value] of typed) {
        if (control.type === 'checkbox') {
          if (!control.checked) control.click();
          continue;
        }
        control.value = value;
        for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
        lastFilled = control;
      }
      return true;
    },

    // Presses the button that signs in, and never one that is labelled as doing something else. With none, it presses Enter.
    submit() {
      const form = lastFilled.form;
      const submits = button => form && button.form === form && ['submit', 'image'].includes(button.type);
      const follows = button => lastFilled.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
      const buttons = [...lastFilled.getRootNode().querySelectorAll(BUTTONS)]
        .filter(button => submits(button) || (follows(button) && isShown(button) && (!button.form || button.form === form)))
        .filter(button => SIGN_IN.test(labelOf(button)) || !SIGN_UP.test(labelOf(button)))
        .filter(button => !OTHER_ACTION.test(labelOf(button)) && !button.hasAttribute('aria-pressed'));
      const button = best(buttons, each => weigh(submits(each), form?.contains(each), SIGN_IN.test(labelOf(each)),
        each.getAttribute('type') === 'submit', /\p{L}/u.test(each.textContent + (each.value ?? ''))));
      if (button) {
        button.click();
        return;
      }
      const enter = { key: 'Enter', code: 'Enter', keyCode: 13, which: 13, bubbles: true, cancelable: true, composed: true };
      const unhandled = ['keydown', 'keypress', 'keyup'].map(type => lastFilled.dispatchEvent(new KeyboardEvent(type, enter)));
      if (unhandled.every(Boolean)) form?.requestSubmit();
    },

    storageScript() {
      const saved = JSON.stringify([location.origin, { ...localStorage }, { ...sessionStorage }, document.cookie]);
      return `try { const [origin, local, session, cookies] = ${saved};
        if (location.origin === origin && !sessionStorage.length && !localStorage.length) {
          Object.assign(localStorage, local); Object.assign(sessionStorage, session);
          for (const cookie of cookies.split('; ')) if (cookie) document.cookie = cookie + '; path=/';
        } } catch {}`;
    },

    snapshot() {
      const top = document.documentElement;
      const all = [...roots()];
      if (document.body) all.forEach(writeOutStyles);
      const parts = [document.doctype ? '<!DOCTYPE html>' : ''];
      if (all.length > 1) flatten(top, parts, false);
      else parts.push(top?.outerHTML ?? '');
      html = parts.join('').replace(/\p{Surrogate}/gu, '\ufffd');
      const headings = all.flatMap(root => [...root.querySelectorAll(':is(h1,h2,h3,h4,h5,h6)[id]')]).slice(0, 5000);
      return {
        length: html.length,
        url: location.href.slice(0, 65536),
        empty: !top || textLength(top) < NEXT_TO_NO_TEXT,
        headings: headings.map(heading => encodeURI(heading.id.slice(0, 200).replace(/\p{Surrogate}/gu, ''))),
      };
    },

    piece: (from, to) => html.slice(boundary(from), boundary(to)),
  };
})();
