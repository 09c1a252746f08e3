// Fills in and sends a login that scripts build. It runs after reader.js, and LoginTypist calls it.
var login = (() => {
  const { roots, isShown } = reader;
  const SIGN_IN = /\b(?:log|sign)[-_ ]?[io]n\b|anmelden|connexion|connecter|iniciar|entrar|accedi|inloggen|войти|ログイン|登录/i;
  const SIGN_UP = /sign[-_ ]?up|regist|create|\bjoin/i;
  const OTHER_ACTION = /forgot|reset|cancel|\bshow|\bhide|reveal|toggle|visib|clear|help|passkey|\blink\b|\bwith (?!password|e-?mail)/i;
  const BUTTONS = 'button, input[type=submit], input[type=button], input[type=image], [role=button]';
  const NEXT_STEP = /\b(?:next|continue|weiter|suivant|continuer|siguiente|continuar|avanti|volgende)\b|далее|次へ|下一步/i;
  let lastFilled = null;

  const labelOf = button => [button.ariaLabel, button.title, button.localName === 'input' ? button.value : button.textContent].join(' ');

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

  // Returns whether some controls are all that a login asks for before its password. A newsletter's form has them too.
  function asksForTheName(controls) {
    const group = groupAround(controls[0], []);
    const asksForMore = [...group.querySelectorAll('input, textarea')].some(control => !controls.includes(control) && isShown(control)
      && !control.value && ['text', 'email', 'password', 'textarea'].includes(control.type));
    const words = [group.getAttribute?.('action'), group.getAttribute?.('id'), ...[...group.querySelectorAll(BUTTONS)].map(labelOf)].join(' ');
    return !asksForMore && controls.every(control => control.type !== 'password')
      && (SIGN_IN.test(words) || NEXT_STEP.test(words) || controls.some(control => /username/i.test(control.autocomplete)));
  }

  // Returns the controls and their values that belong to the present step.
  function stepOf(all) {
    const shown = all.filter(({ control }) => control && isShown(control));
    const complete = all.every(({ control }) => control);
    const isPassword = ({ control }) => control?.type === 'password';
    const passwordComesLater = !complete || (all.some(isPassword) && !shown.some(isPassword));
    if (passwordComesLater && shown.length && asksForTheName(shown.map(({ control }) => control))) return shown;
    return complete ? all : [];
  }

  return {
    // Types values into the controls that have those names or ids, and returns the names that it typed.
    fill(fields) {
      const names = Object.keys(fields);
      const passwords = [...roots()].flatMap(root => [...root.querySelectorAll('input[type=password]')]);
      const group = best(passwords.filter(password => names.includes(password.name) || names.includes(password.id))
        .map(password => groupAround(password, names)), likeness);
      const step = stepOf(names.map(name => ({ name, control: (group && controlIn([group], name)) ?? controlIn([...roots()], name) })));
      for (const { name, control } of step) {
        if (control.type === 'checkbox') {
          if (!control.checked) control.click();
          continue;
        }
        control.value = fields[name];
        for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
        lastFilled = control;
      }
      return { typed: step.map(({ name }) => name) };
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
      return { script: `try { const [origin, local, session, cookies] = ${saved};
        if (location.origin === origin && !sessionStorage.length && !localStorage.length) {
          Object.assign(localStorage, local); Object.assign(sessionStorage, session);
          for (const cookie of cookies.split('; ')) if (cookie) document.cookie = cookie + '; path=/';
        } } catch {}` };
    },
  };
})();
