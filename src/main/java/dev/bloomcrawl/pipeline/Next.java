package dev.bloomcrawl.pipeline;

import java.util.function.Function;

/** What a stage of the pipeline returns: a value for the next stage, or the outcome that ends the lease. */
public sealed interface Next<T> {
    record Proceed<T>(T value) implements Next<T> {
        @Override
        public <U> Next<U> then(Function<T, Next<U>> stage) {
            return stage.apply(value);
        }

        @Override
        public Outcome finish(Function<T, Outcome> stage) {
            return stage.apply(value);
        }
    }

    record End<T>(Outcome outcome) implements Next<T> {
        @Override
        public <U> Next<U> then(Function<T, Next<U>> stage) {
            return end(outcome);
        }

        @Override
        public Outcome finish(Function<T, Outcome> stage) {
            return outcome;
        }
    }

    static <T> Next<T> proceed(T value) {
        return new Proceed<>(value);
    }

    static <T> Next<T> end(Outcome outcome) {
        return new End<>(outcome);
    }

    /** Runs the next stage, unless the lease has ended. */
    <U> Next<U> then(Function<T, Next<U>> stage);

    /** Runs the last stage, unless the lease has ended. */
    Outcome finish(Function<T, Outcome> stage);
}
