// Sets a new document's Date to the true time. Tab calls this function with it.
(trueTime => {
  const tabTime = Date.now.bind(Date);
  const skew = tabTime() - trueTime;
  if (Math.abs(skew) < 1000) return;
  const now = () => tabTime() - skew;
  Date.now = now;
  Date.prototype.constructor = self.Date = new Proxy(Date, {
    construct: (real, values, type) => Reflect.construct(real, values.length ? values : [now()], type),
    apply: real => new real(now()).toString(),
  });
})
