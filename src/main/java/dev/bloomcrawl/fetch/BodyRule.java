package dev.bloomcrawl.fetch;

import org.jspecify.annotations.Nullable;

/** Says which bodies are worth downloading, and how much of them. */
public interface BodyRule {
    int START_LENGTH = 1024;

    /** Takes no body. */
    BodyRule NONE = new BodyRule() {
        @Override
        public Need need(int status, @Nullable String contentType) {
            return Need.NO;
        }

        @Override
        public int limit(@Nullable String contentType) {
            return 0;
        }
    };

    /** What the headers tell. */
    enum Need {
        NO,
        YES,
        DEPENDS_ON_START
    }

    Need need(int status, @Nullable String contentType);

    /** Returns the most bytes to keep, both before and after decoding. */
    int limit(@Nullable String contentType);

    /** Returns whether the body is wanted as it was sent, too. */
    default boolean keepsEncoded() {
        return false;
    }

    /** Settles {@link Need#DEPENDS_ON_START} from the first bytes. */
    default boolean needs(@Nullable String contentType, byte[] start) {
        return true;
    }

    /** Returns the rule that takes every body, and also keeps it as it was sent if that is wanted. */
    static BodyRule all(int limit, boolean keepsEncoded) {
        return new BodyRule() {
            @Override
            public Need need(int status, @Nullable String contentType) {
                return Need.YES;
            }

            @Override
            public int limit(@Nullable String contentType) {
                return limit;
            }

            @Override
            public boolean keepsEncoded() {
                return keepsEncoded;
            }
        };
    }

    /** Returns the rule that takes the body of any successful answer. */
    static BodyRule successes(int limit) {
        return new BodyRule() {
            @Override
            public Need need(int status, @Nullable String contentType) {
                return status / 100 == 2 ? Need.YES : Need.NO;
            }

            @Override
            public int limit(@Nullable String contentType) {
                return limit;
            }
        };
    }
}
