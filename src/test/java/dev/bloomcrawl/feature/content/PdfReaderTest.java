package dev.bloomcrawl.feature.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.testing.Await;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PdfReaderTest {
    @TempDir
    Path temp;

    /** Reads a PDF with the classes of whichever loader loaded this. */
    public record Program(Path scratch) implements Callable<String> {
        @Override
        public String call() throws IOException {
            try (PdfReader reader = new PdfReader(scratch)) {
                return reader.read(new ByteArrayInputStream(pdf(1)), 1000).text();
            }
        }
    }

    @Test
    void aSignalToItsProcessCostsTheDocumentNothing() throws IOException {
        byte[] book = pdf(3000);
        try (PdfReader reader = new PdfReader(temp)) {
            reader.read(new ByteArrayInputStream(pdf(1)), 1000);
            ProcessHandle process = ProcessHandle.current()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").contains(temp.toString()))
                    .findAny()
                    .orElseThrow();
            CompletableFuture<PdfReader.Pdf> read = CompletableFuture.supplyAsync(
                    () -> Uncheck.apply(reader::read, new ByteArrayInputStream(book), 1_000_000));
            Await.until(() -> read.isDone()
                    || Stream.of(temp.toFile().listFiles()).anyMatch(file -> file.length() == book.length));
            process.destroy();

            assertThat(read.join().problem()).isNull();
            assertThat(read.join().text().lines().filter("Tides"::equals)).hasSize(3000);
        }
    }

    @Test
    void itRunsFromLibrariesInsideAnotherJar() throws Exception {
        assertThat(runNested("none")).contains("Tides");
    }

    @Test
    void aProcessThatCannotStartIsNotBlamedOnTheDocument() {
        assertThatThrownBy(() -> runNested("PDFTextStripper.class"))
                .hasMessageContaining("cannot start the Java process")
                .hasMessageContaining("PDFTextStripper")
                .extracting(failure -> failure.getClass().getName())
                .isEqualTo(CrawlException.class.getName());
    }

    /** Packs our classes and PDFBox under folders of one jar, as Spring Boot does with a program's own. */
    private String runNested(String fileLeftOut) throws Exception {
        Path jar = temp.resolve("program.jar");
        List<URL> urls = new ArrayList<>();
        try (FileSystem packed = FileSystems.newFileSystem(jar, Map.of("create", "true", "noCompression", "true"))) {
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                Path library = Path.of(entry);
                String folder = "/inner/" + urls.size() + "/";
                if (entry.matches(".*pdfbox-\\d[^/]*jar")) {
                    try (FileSystem inner = FileSystems.newFileSystem(library)) {
                        copy(inner.getPath("/"), packed.getPath(folder), fileLeftOut);
                    }
                } else if (Files.exists(library.resolve("dev/bloomcrawl/Crawler.class"))) {
                    copy(library, packed.getPath(folder), fileLeftOut);
                } else {
                    urls.add(library.toUri().toURL());
                    continue;
                }
                urls.add(URI.create("jar:" + jar.toUri() + "!" + folder).toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Callable<?> program = (Callable<?>) loader.loadClass(Program.class.getName())
                    .getConstructor(Path.class)
                    .newInstance(temp);
            return String.valueOf(program.call());
        }
    }

    private static void copy(Path from, Path to, String fileLeftOut) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(each -> Files.isRegularFile(each) && !each.endsWith(fileLeftOut))
                    .toList()) {
                Path copy = to.resolve(from.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    private static byte[] pdf(int pages) throws IOException {
        try (PDDocument document = new PDDocument()) {
            PDType1Font font = new PDType1Font(Standard14Fonts.FontName.HELVETICA);
            for (int n = 0; n < pages; n++) {
                PDPage page = new PDPage();
                document.addPage(page);
                try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                    content.beginText();
                    content.setFont(font, 12);
                    content.showText("Tides");
                    content.endText();
                }
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            document.save(bytes);
            return bytes.toByteArray();
        }
    }
}
