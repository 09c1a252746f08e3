package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.output.inspect.CrawlStatus.Sample;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A shard's progress, for the other nodes. It is written in the same transaction as the changes that it describes.
 *
 * @param round raised by a node that joins an ended crawl, to give its parked hosts another try
 * @param idle it will do nothing until a link comes
 * @param lastProblem or the empty string
 */
record ShardReport(int round, boolean idle, Totals totals, Sample parked, String lastProblem) {
    private static final int LONGEST_TEXT = 2000;

    byte[] pack() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(round);
        out.writeBoolean(idle);
        out.writeLong(parked.count());
        out.writeInt(parked.causes().size());
        for (Map.Entry<String, String> origin : parked.causes().entrySet()) {
            out.writeUTF(cut(origin.getKey()));
            out.writeUTF(cut(origin.getValue()));
        }
        out.writeUTF(cut(lastProblem));
        out.write(totals.pack());
        return bytes.toByteArray();
    }

    static ShardReport unpack(byte[] packed) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(packed))) {
            int round = in.readInt();
            boolean idle = in.readBoolean();
            long parked = in.readLong();
            Map<String, String> causes = new LinkedHashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                causes.put(in.readUTF(), in.readUTF());
            }
            String lastProblem = in.readUTF();
            return new ShardReport(
                    round, idle, Totals.unpack(in.readAllBytes()), new Sample(parked, causes), lastProblem);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String cut(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
    }
}
