package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.DescriptorPlan;
import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.fetch.BodySpace;

/** The memory, file descriptors, scratch space and helper programs that all shards in this process share. */
public record ProcessResources(
        Environment environment,
        MemoryPlan memory,
        DescriptorPlan descriptors,
        BodySpace bodies,
        HelperPrograms helpers)
        implements AutoCloseable {
    public static ProcessResources plan(
            Settings settings, CrawlDirectory directory, MemoryPlan memory, Environment environment) {
        BodySpace bodies = new BodySpace(directory.scratch(), memory);
        return new ProcessResources(
                environment,
                memory,
                DescriptorPlan.ofThisProcess(settings.threads()),
                bodies,
                new HelperPrograms(settings, bodies));
    }

    @Override
    public void close() {
        helpers.close();
    }
}
