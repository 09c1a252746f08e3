<configuration>
  <!-- Tests that care what is logged listen for it themselves. -->
  <root level="OFF"/>
</configuration>
