package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.core.store.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** The real store, with a hook that hears the name of each method before it runs. */
final class HookedStore {
    private HookedStore() {}

    static Store around(Store store, Consumer<String> hook) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (self, method, arguments) -> {
                    hook.accept(method.getName());
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
