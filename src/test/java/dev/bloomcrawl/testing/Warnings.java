package dev.bloomcrawl.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Collects the warnings that are logged while it is open. */
public final class Warnings implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.bloomcrawl");
    private final ListAppender<ILoggingEvent> events = new ListAppender<>();

    public Warnings() {
        logger.setLevel(Level.WARN);
        events.start();
        logger.addAppender(events);
    }

    public List<String> all() {
        return events.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }

    public String text() {
        return String.join("\n", all());
    }

    @Override
    public void close() {
        logger.detachAppender(events);
    }
}
