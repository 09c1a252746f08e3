package dev.bloomcrawl.engine;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.crawldir.CrawlDirectory;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.system.DescriptorPlan;
import dev.bloomcrawl.system.MemoryPlan;

/** The memory, file descriptors and scratch space that all shards in this process share. */
public record ProcessResources(
        Environment environment, MemoryPlan memory, DescriptorPlan descriptors, BodySpace bodies) {
    public static ProcessResources plan(
            Settings settings, CrawlDirectory directory, MemoryPlan memory, Environment environment) {
        return new ProcessResources(
                environment,
                memory,
                DescriptorPlan.ofThisProcess(settings.threads()),
                new BodySpace(directory.scratch(), memory));
    }
}
