package dev.bloomcrawl.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import dev.bloomcrawl.base.text.PlainText;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sets Logback up in code, so that the jar forces no configuration on a program that embeds it. */
final class Logging {
    private static final int MAX_MESSAGE = 5000;

    private Logging() {}

    /** Sends warnings to the terminal, and keeps what is logged until {@link #toFile} names a file for it. */
    static void toTerminal(Terminal terminal) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        // Libraries complain about every odd robots.txt and sitemap; what matters is reported by the engine.
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        Relay relay = new Relay(terminal);
        relay.setName("relay");
        relay.setContext(context);
        relay.start();
        ours().setLevel(Level.INFO);
        ours().addAppender(relay);
    }

    /** Only once the directory's lock is held, as the log must have one writer too. */
    static void toFile(Path file) {
        if (ours().getAppender("relay") instanceof Relay relay) {
            relay.connect(fileAppender(ours().getLoggerContext(), file));
        }
    }

    private static Logger ours() {
        return (Logger) LoggerFactory.getLogger("dev.bloomcrawl");
    }

    private static RollingFileAppender<ILoggingEvent> fileAppender(LoggerContext context, Path file) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.setLayout(new Lines());
        encoder.start();
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setContext(context);
        appender.setName("file");
        appender.setFile(file.toString());
        appender.setEncoder(encoder);
        FixedWindowRollingPolicy rolling = new FixedWindowRollingPolicy();
        rolling.setContext(context);
        rolling.setParent(appender);
        rolling.setFileNamePattern(file.toString().replace("%", "\\%") + ".%i");
        rolling.setMaxIndex(4);
        rolling.start();
        SizeBasedTriggeringPolicy<ILoggingEvent> trigger = new SizeBasedTriggeringPolicy<>();
        trigger.setContext(context);
        trigger.setMaxFileSize(new FileSize(10 * FileSize.MB_COEFFICIENT));
        trigger.start();
        appender.setRollingPolicy(rolling);
        appender.setTriggeringPolicy(trigger);
        appender.start();
        return appender;
    }

    private static String messageOf(ILoggingEvent event) {
        String message = event.getFormattedMessage();
        return PlainText.oneLine(message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message);
    }

    private static final class Lines extends LayoutBase<ILoggingEvent> {
        @Override
        public String doLayout(ILoggingEvent event) {
            StringBuilder text = new StringBuilder();
            text.append(Instant.ofEpochMilli(event.getTimeStamp())).append(' ').append(event.getLevel());
            text.append(' ').append(messageOf(event)).append('\n');
            if (event.getThrowableProxy() != null) {
                ThrowableProxyUtil.asString(event.getThrowableProxy())
                        .lines()
                        .forEach(line -> text.append("    ")
                                .append(PlainText.oneLine(line))
                                .append('\n'));
            }
            return text.toString();
        }
    }

    private static final class Relay extends AppenderBase<ILoggingEvent> {
        private static final int MAX_EARLY = 10_000;

        private final Terminal terminal;
        private final List<ILoggingEvent> early = new ArrayList<>();
        private @Nullable RollingFileAppender<ILoggingEvent> file;

        Relay(Terminal terminal) {
            this.terminal = terminal;
        }

        synchronized void connect(RollingFileAppender<ILoggingEvent> appender) {
            file = appender;
            early.forEach(appender::doAppend);
            early.clear();
        }

        @Override
        protected synchronized void append(ILoggingEvent event) {
            if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
                terminal.warning(messageOf(event));
            }
            if (file != null) {
                file.doAppend(event);
            } else if (early.size() < MAX_EARLY) {
                early.add(event);
            }
        }
    }
}
