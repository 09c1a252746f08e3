package dev.bloomcrawl.engine;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.crawldir.CrawlDirectory;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.system.DescriptorPlan;
import dev.bloomcrawl.system.MemoryPlan;
import dev.bloomcrawl.worker.Rendering;

/** The memory, file descriptors, scratch space and browser that all shards in this process share. */
public record ProcessResources(
        Environment environment, MemoryPlan memory, DescriptorPlan descriptors, BodySpace bodies, Rendering rendering)
        implements AutoCloseable {
    public static ProcessResources plan(
            Settings settings, CrawlDirectory directory, MemoryPlan memory, Environment environment) {
        BodySpace bodies = new BodySpace(directory.scratch(), memory);
        return new ProcessResources(
                environment,
                memory,
                DescriptorPlan.ofThisProcess(settings.threads()),
                bodies,
                new Rendering(settings, bodies));
    }

    @Override
    public void close() {
        rendering.close();
    }
}
