// Runs in each new document of a tab, before the page's own scripts.
{
  // Frames are drawn in real time, so animation callbacks are put on the timers, which virtual time drives.
  const later = setTimeout;
  self.cancelAnimationFrame = clearTimeout.bind(self);
  self.requestAnimationFrame = callback => later(() => callback(performance.now()), 100);

  // These two explain a page that stays empty. An error's message is left out, as it may quote a token.
  const notes = { sockets: [], thrown: '' };
  Object.defineProperty(self, Symbol.for('bloomcrawl'), { value: notes });
  self.WebSocket = new Proxy(WebSocket, {
    construct(...all) {
      const socket = Reflect.construct(...all);
      if (notes.sockets.length < 5) notes.sockets.push(socket.url.split('?')[0].slice(0, 200));
      return socket;
    },
  });
  const noteError = (error, file) => {
    notes.thrown ||= (error instanceof Error ? error.name : 'an error') + (file ? ' in ' + file.split('?')[0] : '');
  };
  addEventListener('error', event => noteError(event.error, event.filename));
  addEventListener('unhandledrejection', event => noteError(event.reason));
}
