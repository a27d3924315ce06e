<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="es">
  <context>
    <name>PaveTrace</name>
    <message>
      <source>"{text}" is not a clear date. Write it like 2026-03-04.</source>
      <translation>"{text}" no es una fecha clara. Escríbala como 2026-03-04.</translation>
    </message>
    <message>
      <source>"{text}" is not a full date and time that PaveTrace can read. Write it like 2026-03-04T15:06:07Z or 2026-03-04 16:06:07+01:00.</source>
      <translation>"{text}" no es una fecha y hora completa que PaveTrace pueda leer. Escríbala como 2026-03-04T15:06:07Z o 2026-03-04 16:06:07+01:00.</translation>
    </message>
    <message>
      <source>"{value}" was left out. Use one of: {choices}.</source>
      <translation>Se ha omitido "{value}". Use uno de estos valores: {choices}.</translation>
    </message>
    <message>
      <source>A CSV file or a spreadsheet. Every row that suits a road is considered.</source>
      <translation>Un archivo CSV o una hoja de cálculo. Se consideran todas las filas que convienen a una vía.</translation>
    </message>
    <message>
      <source>A CSV file, a spreadsheet or a layer.</source>
      <translation>Un archivo CSV, una hoja de cálculo o una capa.</translation>
    </message>
    <message>
      <source>A JPEG per defect. If not chosen, it goes beside a saved cracks layer.</source>
      <translation>Un JPEG por defecto hallado. Si no se elige, se crea junto a la capa de grietas guardada.</translation>
    </message>
    <message>
      <source>A PCI is from 0 to 100. Correct those of {names}.</source>
      <translation>El PCI va de 0 a 100. Corrija el de {names}.</translation>
    </message>
    <message>
      <source>A box in {name} lacks one of its sides. Correct it.</source>
      <translation>A un recuadro de {name} le falta uno de sus lados. Corríjalo.</translation>
    </message>
    <message>
      <source>A boxes.csv that is not in the folder.</source>
      <translation>Un boxes.csv que no está en la carpeta.</translation>
    </message>
    <message>
      <source>A crew's worklist.gpkg; or the jobs or blocks that were done, as a selection.</source>
      <translation>El worklist.gpkg de una cuadrilla; o, como selección, las obras o cuadras hechas.</translation>
    </message>
    <message>
      <source>A file could not be read or written: {reason} ({path}). Check that it is there, that its folder may be written to, that no other program has it open, and that the disk has room.</source>
      <translation>No se pudo leer o escribir un archivo: {reason} ({path}). Compruebe que existe, que se puede escribir en su carpeta, que ningún otro programa lo tiene abierto y que hay espacio en el disco.</translation>
    </message>
    <message>
      <source>A job marked ? would change within its rating's uncertainty.</source>
      <translation>Una obra marcada con ? cambiaría dentro de la incertidumbre de su calificación.</translation>
    </message>
    <message>
      <source>A layer has over {limit:,} features. Select fewer.</source>
      <translation>Una capa tiene más de {limit:,} objetos. Seleccione menos.</translation>
    </message>
    <message>
      <source>A memory card, or geotagged photographs too. Folders inside it are searched.</source>
      <translation>También una tarjeta de memoria o fotografías geoetiquetadas. Se buscan las carpetas que contiene.</translation>
    </message>
    <message>
      <source>A new GeoPackage, in a folder that you back up.</source>
      <translation>Un GeoPackage nuevo, en una carpeta con copia de seguridad.</translation>
    </message>
    <message>
      <source>A new or empty folder.</source>
      <translation>Una carpeta nueva o vacía.</translation>
    </message>
    <message>
      <source>A page holds {count:,} photographs, so the best blocks have none. Make a page for each district.</source>
      <translation>Una página admite {count:,} fotografías, así que las mejores cuadras no llevan. Haga una página por distrito.</translation>
    </message>
    <message>
      <source>A point with a time for each fix.</source>
      <translation>Un punto con su hora por cada posición.</translation>
    </message>
    <message>
      <source>A programme is for 1 to {years} years, and up to {limit:,} blocks times years. Choose fewer.</source>
      <translation>Un programa abarca de 1 a {years} años, y hasta {limit:,} cuadras por años. Elija menos.</translation>
    </message>
    <message>
      <source>A programme of one year, told segment by segment: potholes first, then the treatments that add the most good road within the budget. The default prices are examples in US dollars: use Plugins &gt; PaveTrace &gt; Save the price table, and enter your own.</source>
      <translation>Un programa de un año, tramo por tramo: primero los baches y luego los tratamientos que más mejoran las vías dentro del presupuesto. Los precios predeterminados son ejemplos en dólares estadounidenses: use Complementos &gt; PaveTrace &gt; Guardar la tabla de precios e introduzca los suyos.</translation>
    </message>
    <message>
      <source>A rating needs a block of this record, and a PCI from 0 to 100.</source>
      <translation>Una calificación necesita una cuadra de este registro y un PCI de 0 a 100.</translation>
    </message>
    <message>
      <source>A record is a GeoPackage. Give it a name that ends in .gpkg.</source>
      <translation>Un registro es un GeoPackage. Dele un nombre que termine en .gpkg.</translation>
    </message>
    <message>
      <source>A record is kept for years. Choose a file for it, not a temporary one.</source>
      <translation>Un registro se conserva durante años. Elija un archivo que no sea temporal.</translation>
    </message>
    <message>
      <source>A record's blocks, or the segments of a survey or a rating.</source>
      <translation>Las cuadras de un registro, o los tramos de una inspección o de una calificación.</translation>
    </message>
    <message>
      <source>A reviewed cracks layer, whose videos are still in place.</source>
      <translation>Una capa de grietas revisada, cuyos vídeos siguen en su sitio.</translation>
    </message>
    <message>
      <source>A row for each scenario and year.</source>
      <translation>Una fila por escenario y año.</translation>
    </message>
    <message>
      <source>A row for each year.</source>
      <translation>Una fila por año.</translation>
    </message>
    <message>
      <source>A scheduler needs the Python package 'distributed'. Install it, or leave the scheduler blank.</source>
      <translation>Un planificador necesita el paquete de Python 'distributed'. Instálelo o deje el planificador en blanco.</translation>
    </message>
    <message>
      <source>A spreadsheet has dropped the times' seconds. Use the logger's own file.</source>
      <translation>Una hoja de cálculo ha quitado los segundos de las horas. Use el archivo original del registrador.</translation>
    </message>
    <message>
      <source>A stroke's class: by its shape</source>
      <translation>Clase del trazo: según su forma</translation>
    </message>
    <message>
      <source>A symbol or a code: $, € or CHF.</source>
      <translation>Un símbolo o un código: $, € o CHF.</translation>
    </message>
    <message>
      <source>A width is above zero. Correct those of {names}.</source>
      <translation>El ancho debe ser mayor que cero. Corrija el de {names}.</translation>
    </message>
    <message>
      <source>A year may follow a name, as in Mill Lane: 2030.</source>
      <translation>Un año puede seguir al nombre, como en Calle Mayor: 2030.</translation>
    </message>
    <message>
      <source>A4, or Letter with US units.</source>
      <translation>A4, o carta con unidades de EE. UU.</translation>
    </message>
    <message>
      <source>About the same</source>
      <translation>Casi igual</translation>
    </message>
    <message>
      <source>About this map</source>
      <translation>Acerca de este mapa</translation>
    </message>
    <message>
      <source>Accept the screen (Space)</source>
      <translation>Aceptar la pantalla (Espacio)</translation>
    </message>
    <message>
      <source>Accuracy</source>
      <translation>Exactitud</translation>
    </message>
    <message>
      <source>Add a defect</source>
      <translation>Añadir un defecto</translation>
    </message>
    <message>
      <source>Add drives</source>
      <translation>Añadir recorridos</translation>
    </message>
    <message>
      <source>Added to the video start, or to the video's own date if that is blank.</source>
      <translation>Se suma al inicio del vídeo o, si este está en blanco, a la fecha del propio vídeo.</translation>
    </message>
    <message>
      <source>Adds a table of PCI ratings, such as a consultant's, to the history of a record's blocks. A block shows whichever rating is the latest.</source>
      <translation>Añade una tabla de valores de PCI, como la de una consultora, al historial de las cuadras de un registro. Cada cuadra muestra su calificación más reciente.</translation>
    </message>
    <message>
      <source>Adds the cracks and coverage layers of earlier surveys to a record, with their reviews and photographs. It needs no video, and does not change the layers.</source>
      <translation>Añade a un registro las capas de grietas y de cobertura de inspecciones anteriores, con sus revisiones y fotografías. No necesita los vídeos ni modifica las capas.</translation>
    </message>
    <message>
      <source>All classes</source>
      <translation>Todas las clases</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>Todos los archivos</translation>
    </message>
    <message>
      <source>All streets</source>
      <translation>Todas las calles</translation>
    </message>
    <message>
      <source>Alligator cracking</source>
      <translation>Piel de cocodrilo</translation>
    </message>
    <message>
      <source>Along each road, worst first</source>
      <translation>A lo largo de cada vía, de peor a mejor</translation>
    </message>
    <message>
      <source>Amounts with semicolons between them.</source>
      <translation>Importes separados por punto y coma.</translation>
    </message>
    <message>
      <source>An HTML page to open in a browser.</source>
      <translation>Una página HTML para abrir en el navegador.</translation>
    </message>
    <message>
      <source>An address such as tcp://host:8786, to share the clips among its workers.</source>
      <translation>Una dirección como tcp://host:8786, para repartir los clips entre sus nodos.</translation>
    </message>
    <message>
      <source>Annotated video</source>
      <translation>Vídeo anotado</translation>
    </message>
    <message>
      <source>Another {length} has no rating.</source>
      <translation>Otros {length} no tienen calificación.</translation>
    </message>
    <message>
      <source>Any confidence</source>
      <translation>Cualquier confianza</translation>
    </message>
    <message>
      <source>Area (m²)</source>
      <translation>Área (m²)</translation>
    </message>
    <message>
      <source>Area seen (m²)</source>
      <translation>Área vista (m²)</translation>
    </message>
    <message>
      <source>Asphalt</source>
      <translation>Asfalto</translation>
    </message>
    <message>
      <source>At {width} x {height} pixels, this video shows no road near enough to show a crack. Film at 1080p with the camera tilted down. The camera was taken as {above:.1f} m high, {pitch:.0f} degrees down and {fov:.0f} degrees wide; if that is wrong, set it under Advanced.</source>
      <translation>Con {width} x {height} píxeles, este vídeo no muestra calzada lo bastante cerca para ver una grieta. Grabe a 1080p con la cámara inclinada hacia abajo. Se tomó la cámara a {above:.1f} m de altura, {pitch:.0f} grados hacia abajo y con {fov:.0f} grados de campo; si no es así, indíquelo en Avanzado.</translation>
    </message>
    <message>
      <source>Backlog</source>
      <translation>Atraso</translation>
    </message>
    <message>
      <source>Backlog: the cost of needed work left undone</source>
      <translation>Atraso: coste de las obras necesarias sin hacer</translation>
    </message>
    <message>
      <source>Beside {year}</source>
      <translation>Junto a {year}</translation>
    </message>
    <message>
      <source>Better</source>
      <translation>Mejor</translation>
    </message>
    <message>
      <source>Blank is half the budget, and half as much again.</source>
      <translation>En blanco, la mitad del presupuesto y una vez y media.</translation>
    </message>
    <message>
      <source>Blank is this year, or its next.</source>
      <translation>En blanco, este año o el siguiente con obras.</translation>
    </message>
    <message>
      <source>Blank is this year.</source>
      <translation>En blanco, este año.</translation>
    </message>
    <message>
      <source>Blank is {feet:.0f} ft.</source>
      <translation>En blanco, {feet:.0f} ft.</translation>
    </message>
    <message>
      <source>Bleeding</source>
      <translation>Exudación</translation>
    </message>
    <message>
      <source>Block cracking</source>
      <translation>Agrietamiento en bloque</translation>
    </message>
    <message>
      <source>Block id</source>
      <translation>Id de la cuadra</translation>
    </message>
    <message>
      <source>Blocks</source>
      <translation>Cuadras</translation>
    </message>
    <message>
      <source>Blocks follow the roads, so adding or deleting one is undone. Replace the roads instead.</source>
      <translation>Las cuadras siguen a las vías, así que añadir o borrar una se deshace. Sustituya las vías.</translation>
    </message>
    <message>
      <source>Blocks rated</source>
      <translation>Cuadras calificadas</translation>
    </message>
    <message>
      <source>Blocks treated</source>
      <translation>Cuadras tratadas</translation>
    </message>
    <message>
      <source>Blurred</source>
      <translation>Borroso</translation>
    </message>
    <message>
      <source>Box F1</source>
      <translation>F1 de recuadros</translation>
    </message>
    <message>
      <source>Box F1 at IoU 0.5</source>
      <translation>F1 de recuadros con IoU 0,5</translation>
    </message>
    <message>
      <source>Boxes</source>
      <translation>Recuadros</translation>
    </message>
    <message>
      <source>Bring survey layers into a record</source>
      <translation>Incorporar capas de inspección a un registro</translation>
    </message>
    <message>
      <source>Budget</source>
      <translation>Presupuesto</translation>
    </message>
    <message>
      <source>Budget a year</source>
      <translation>Presupuesto anual</translation>
    </message>
    <message>
      <source>Budget a year that reaches the target</source>
      <translation>Presupuesto anual que alcanza el objetivo</translation>
    </message>
    <message>
      <source>Budgets of the first years, if they differ</source>
      <translation>Presupuestos de los primeros años, si difieren</translation>
    </message>
    <message>
      <source>By the end of {year} the mean PCI is forecast to go from {start} to {pci}, against {none} with no work, and needed work left undone would cost {backlog}.</source>
      <translation>Se prevé que al final de {year} el PCI medio pase de {start} a {pci}, frente a {none} sin obras, y que las obras necesarias sin hacer cuesten {backlog}.</translation>
    </message>
    <message>
      <source>Camera facing</source>
      <translation>Orientación de la cámara</translation>
    </message>
    <message>
      <source>Camera facing: forward</source>
      <translation>Orientación de la cámara: hacia delante</translation>
    </message>
    <message>
      <source>Camera facing: rear</source>
      <translation>Orientación de la cámara: hacia atrás</translation>
    </message>
    <message>
      <source>Camera height above the road</source>
      <translation>Altura de la cámara sobre la calzada</translation>
    </message>
    <message>
      <source>Camera height: {value:.2f} m</source>
      <translation>Altura de la cámara: {value:.2f} m</translation>
    </message>
    <message>
      <source>Camera pitch (degrees below horizontal)</source>
      <translation>Inclinación de la cámara (grados bajo la horizontal)</translation>
    </message>
    <message>
      <source>Camera pitch: {value:.1f} degrees down</source>
      <translation>Inclinación de la cámara: {value:.1f} grados hacia abajo</translation>
    </message>
    <message>
      <source>Camera settings</source>
      <translation>Ajustes de la cámara</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>Cancelar</translation>
    </message>
    <message>
      <source>Cancelled. Earlier results are untouched.</source>
      <translation>Cancelado. Los resultados anteriores siguen intactos.</translation>
    </message>
    <message>
      <source>Cannot write to the folder {folder} ({reason}). Choose another.</source>
      <translation>No se puede escribir en la carpeta {folder} ({reason}). Elija otra.</translation>
    </message>
    <message>
      <source>Centre lines in any CRS. Without them, segments follow the drive.</source>
      <translation>Ejes de las vías en cualquier SRC. Sin ellos, los tramos siguen el recorrido.</translation>
    </message>
    <message>
      <source>Chainage (m)</source>
      <translation>Progresiva (m)</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>Cambio</translation>
    </message>
    <message>
      <source>Charts</source>
      <translation>Gráficos</translation>
    </message>
    <message>
      <source>Check it: at PCI {pci:.0f} it would get no work.</source>
      <translation>Compruébela: con PCI {pci:.0f} no tendría obra.</translation>
    </message>
    <message>
      <source>Check it: at PCI {pci:.0f} it would get {treatment}.</source>
      <translation>Compruébela: con PCI {pci:.0f} recibiría {treatment}.</translation>
    </message>
    <message>
      <source>Check that the disk has room.</source>
      <translation>Compruebe que hay espacio en el disco.</translation>
    </message>
    <message>
      <source>Check the camera and clock</source>
      <translation>Comprobar la cámara y el reloj</translation>
    </message>
    <message>
      <source>Choose the class and the severity, then drag a box round the defect. Esc cancels.</source>
      <translation>Elija la clase y la gravedad, y arrastre un recuadro alrededor del defecto. Esc cancela.</translation>
    </message>
    <message>
      <source>Chooses the units and the currency of dialogs, the price table, reports, work lists and the web map. The layers' fields stay metric, and no price is converted.</source>
      <translation>Elige las unidades y la moneda de los diálogos, la tabla de precios, los informes, las listas de trabajo y el mapa web. Los campos de las capas siguen siendo métricos, y no se convierte ningún precio.</translation>
    </message>
    <message>
      <source>Chooses what to do to each block and in which year, forecasts the roads' condition beside no work, worst first and other budgets, and finds the budget that holds today's PCI. The default prices are examples in US dollars: use Plugins &gt; PaveTrace &gt; Save the price table, and enter your own.</source>
      <translation>Elige qué hacer en cada cuadra y en qué año, prevé el estado de las vías frente a no hacer obras, tratar primero las peores y otros presupuestos, y halla el presupuesto que mantiene el PCI actual. Los precios predeterminados son ejemplos en dólares estadounidenses: use Complementos &gt; PaveTrace &gt; Guardar la tabla de precios e introduzca los suyos.</translation>
    </message>
    <message>
      <source>Clean the glass, and do not drive in mist or toward a low sun.</source>
      <translation>Limpie el cristal y no conduzca con niebla ni de cara al sol bajo.</translation>
    </message>
    <message>
      <source>Click a finding to reject it, or right-click for more. Draw to add one.</source>
      <translation>Haga clic en un hallazgo para rechazarlo, o clic derecho para más opciones. Dibuje para añadir uno.</translation>
    </message>
    <message>
      <source>Click a road of a record first.</source>
      <translation>Haga clic primero en una vía de un registro.</translation>
    </message>
    <message>
      <source>Click a road to see it</source>
      <translation>Pulsar en una vía para verla</translation>
    </message>
    <message>
      <source>Clip id</source>
      <translation>Id del vídeo</translation>
    </message>
    <message>
      <source>Clips kept from an earlier run</source>
      <translation>Clips conservados de una ejecución anterior</translation>
    </message>
    <message>
      <source>Clips surveyed</source>
      <translation>Clips inspeccionados</translation>
    </message>
    <message>
      <source>Clips that failed</source>
      <translation>Clips fallidos</translation>
    </message>
    <message>
      <source>Clock</source>
      <translation>Reloj</translation>
    </message>
    <message>
      <source>Compare two surveys</source>
      <translation>Comparar dos inspecciones</translation>
    </message>
    <message>
      <source>Condition</source>
      <translation>Estado</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>Confianza</translation>
    </message>
    <message>
      <source>Confidence under {value:.1f}</source>
      <translation>Confianza menor que {value:.1f}</translation>
    </message>
    <message>
      <source>Confirm</source>
      <translation>Confirmar</translation>
    </message>
    <message>
      <source>Confirmed</source>
      <translation>Confirmada</translation>
    </message>
    <message>
      <source>Confusion matrix</source>
      <translation>Matriz de confusión</translation>
    </message>
    <message>
      <source>Contract quantities</source>
      <translation>Mediciones del contrato</translation>
    </message>
    <message>
      <source>Copy all of it to the crew's phone.</source>
      <translation>Cópiela entera al teléfono de la cuadrilla.</translation>
    </message>
    <message>
      <source>Cost</source>
      <translation>Coste</translation>
    </message>
    <message>
      <source>Cost of the funded jobs</source>
      <translation>Coste de las obras financiadas</translation>
    </message>
    <message>
      <source>Cost of the least job worth letting</source>
      <translation>Coste de la obra mínima que merece contratarse</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>Número</translation>
    </message>
    <message>
      <source>Coverage</source>
      <translation>Cobertura</translation>
    </message>
    <message>
      <source>Coverage and method</source>
      <translation>Cobertura y método</translation>
    </message>
    <message>
      <source>Crack areas</source>
      <translation>Áreas agrietadas</translation>
    </message>
    <message>
      <source>Crack lines</source>
      <translation>Líneas de grietas</translation>
    </message>
    <message>
      <source>Crack width (mm)</source>
      <translation>Ancho de la grieta (mm)</translation>
    </message>
    <message>
      <source>Crack width at most (mm)</source>
      <translation>Ancho máximo de la grieta (mm)</translation>
    </message>
    <message>
      <source>Cracked %</source>
      <translation>% agrietado</translation>
    </message>
    <message>
      <source>Cracks</source>
      <translation>Grietas</translation>
    </message>
    <message>
      <source>Cracks are listed only where it has sealing. Its quantities are added.</source>
      <translation>Solo se listan las fisuras donde prevé sellado. Se añaden sus mediciones.</translation>
    </message>
    <message>
      <source>Cracks on roads</source>
      <translation>Grietas sobre las vías</translation>
    </message>
    <message>
      <source>Crew's quantities</source>
      <translation>Mediciones de la cuadrilla</translation>
    </message>
    <message>
      <source>Currency</source>
      <translation>Moneda</translation>
    </message>
    <message>
      <source>Cuts each confirmed or rejected crack out of its video, and writes the images with a boxes.csv that training reads. Rejected cracks become examples of sound road.</source>
      <translation>Recorta de su vídeo cada grieta confirmada o rechazada y guarda las imágenes con un boxes.csv que sirve para entrenar. Las rechazadas pasan a ser ejemplos de firme sano.</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Planificador de Dask</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>Fecha</translation>
    </message>
    <message>
      <source>Date of the ratings</source>
      <translation>Fecha de las calificaciones</translation>
    </message>
    <message>
      <source>Date of the work</source>
      <translation>Fecha de la obra</translation>
    </message>
    <message>
      <source>Defect</source>
      <translation>Defecto</translation>
    </message>
    <message>
      <source>Defect id</source>
      <translation>Id del defecto</translation>
    </message>
    <message>
      <source>Defects</source>
      <translation>Defectos</translation>
    </message>
    <message>
      <source>Defects repaired</source>
      <translation>Defectos reparados</translation>
    </message>
    <message>
      <source>Defects were found automatically in video filmed from a car. Some are missed and some are false. An engineer has confirmed {confirmed} and rejected {rejected} of {total}.</source>
      <translation>Los defectos se detectaron automáticamente en vídeo grabado desde un coche. Algunos se omiten y otros son falsos. Un técnico ha confirmado {confirmed} y rechazado {rejected} de {total}.</translation>
    </message>
    <message>
      <source>Depression</source>
      <translation>Hundimiento</translation>
    </message>
    <message>
      <source>Detect cracks in images</source>
      <translation>Detectar grietas en imágenes</translation>
    </message>
    <message>
      <source>Detector</source>
      <translation>Detector</translation>
    </message>
    <message>
      <source>Detector evaluation on {count} images</source>
      <translation>Evaluación del detector con {count} imágenes</translation>
    </message>
    <message>
      <source>Detectors</source>
      <translation>Detectores</translation>
    </message>
    <message>
      <source>Direction</source>
      <translation>Sentido</translation>
    </message>
    <message>
      <source>Done on</source>
      <translation>Hecho el</translation>
    </message>
    <message>
      <source>Download and install them</source>
      <translation>Descargarlas e instalarlas</translation>
    </message>
    <message>
      <source>Downloads the Python libraries that PaveTrace needs and QGIS lacks (about 130 MB) from PyPI into your QGIS profile. QGIS's own libraries are not changed. Nothing is downloaded unless you confirm.</source>
      <translation>Descarga de PyPI a su perfil de QGIS las bibliotecas de Python que PaveTrace necesita y QGIS no trae (unos 130 MB). Las bibliotecas de QGIS no cambian. No se descarga nada sin su confirmación.</translation>
    </message>
    <message>
      <source>Drive by daylight.</source>
      <translation>Conduzca de día.</translation>
    </message>
    <message>
      <source>Drive in brighter light.</source>
      <translation>Conduzca con más luz.</translation>
    </message>
    <message>
      <source>Drive it again.</source>
      <translation>Recórralo de nuevo.</translation>
    </message>
    <message>
      <source>Drive it forward. If the car did not reverse, check the camera's facing.</source>
      <translation>Recórralo hacia delante. Si el coche no dio marcha atrás, compruebe la orientación de la cámara.</translation>
    </message>
    <message>
      <source>Drive on a dry road, with clean glass and a dark cloth on the dashboard.</source>
      <translation>Conduzca con la calzada seca, el cristal limpio y un paño oscuro sobre el salpicadero.</translation>
    </message>
    <message>
      <source>Drive with the sun high or behind you, or lower the camera's exposure.</source>
      <translation>Conduzca con el sol alto o a la espalda, o baje la exposición de la cámara.</translation>
    </message>
    <message>
      <source>Driven</source>
      <translation>Recorrido</translation>
    </message>
    <message>
      <source>Drives</source>
      <translation>Recorridos</translation>
    </message>
    <message>
      <source>Each crack as it was traced.</source>
      <translation>Cada grieta tal como se trazó.</translation>
    </message>
    <message>
      <source>Earlier segments</source>
      <translation>Tramos anteriores</translation>
    </message>
    <message>
      <source>Early defects on good road</source>
      <translation>Primeros defectos en vías en buen estado</translation>
    </message>
    <message>
      <source>Edge cracking</source>
      <translation>Grieta de borde</translation>
    </message>
    <message>
      <source>Edit it in a spreadsheet, then give it to the programme.</source>
      <translation>Edítela en una hoja de cálculo y después indíquela en el programa.</translation>
    </message>
    <message>
      <source>End time</source>
      <translation>Hora final</translation>
    </message>
    <message>
      <source>Ending at PCI {target:.1f} needs {budget} a year.</source>
      <translation>Terminar en un PCI de {target:.1f} requiere {budget} al año.</translation>
    </message>
    <message>
      <source>Enters work into a record: the defects that a crew ticked off on a work list, a programme's jobs, or selected blocks. The defects become repaired, and the blocks' forecasts start again from their new PCI.</source>
      <translation>Incorpora obras a un registro: los defectos que una cuadrilla marcó en una lista de trabajo, las obras de un programa o las cuadras seleccionadas. Los defectos pasan a reparados, y la previsión de las cuadras parte de su nuevo PCI.</translation>
    </message>
    <message>
      <source>Evaluate a detector</source>
      <translation>Evaluar un detector</translation>
    </message>
    <message>
      <source>Every strip is reviewed.</source>
      <translation>Todas las franjas están revisadas.</translation>
    </message>
    <message>
      <source>Every strip is reviewed. {count} findings have no strip: review them one by one.</source>
      <translation>Todas las franjas están revisadas. {count} hallazgos no tienen franja: revíselos uno a uno.</translation>
    </message>
    <message>
      <source>Excluded</source>
      <translation>Excluido</translation>
    </message>
    <message>
      <source>Export reviewed cracks as images</source>
      <translation>Exportar las grietas revisadas como imágenes</translation>
    </message>
    <message>
      <source>F-measure</source>
      <translation>Medida F</translation>
    </message>
    <message>
      <source>Fair</source>
      <translation>Regular</translation>
    </message>
    <message>
      <source>Feet</source>
      <translation>Pies</translation>
    </message>
    <message>
      <source>Field of view: {value:.0f} degrees</source>
      <translation>Campo de visión: {value:.0f} grados</translation>
    </message>
    <message>
      <source>Field that marks roads to leave unrated</source>
      <translation>Campo que marca las vías que no se califican</translation>
    </message>
    <message>
      <source>File names or clip ids from the drives layer, with semicolons between them.</source>
      <translation>Nombres de archivo o id de vídeo de la capa de recorridos, separados por punto y coma.</translation>
    </message>
    <message>
      <source>Fill potholes: {count}</source>
      <translation>Tapar baches: {count}</translation>
    </message>
    <message>
      <source>Film at 1080p or more and at the best quality, with the camera tilted down.</source>
      <translation>Grabe a 1080p o más y con la mejor calidad, con la cámara inclinada hacia abajo.</translation>
    </message>
    <message>
      <source>Filmed backward</source>
      <translation>Filmada en sentido inverso</translation>
    </message>
    <message>
      <source>Filmed forward</source>
      <translation>Filmada en sentido directo</translation>
    </message>
    <message>
      <source>Find a street</source>
      <translation>Buscar una calle</translation>
    </message>
    <message>
      <source>Finds cracks and potholes in a drive's video, places them on the map with its GPS track, and rates the road. The camera's clock and mounting are worked out from the footage unless you set them under Advanced. Save the cracks to a file if you mean to review them.</source>
      <translation>Encuentra grietas y baches en el vídeo de un recorrido, los sitúa en el mapa con su traza GPS y califica la vía. El reloj y el montaje de la cámara se deducen de las imágenes, salvo que los indique en los parámetros avanzados. Guarde las grietas en un archivo si piensa revisarlas.</translation>
    </message>
    <message>
      <source>Finished {name}</source>
      <translation>Terminado: {name}</translation>
    </message>
    <message>
      <source>First year</source>
      <translation>Primer año</translation>
    </message>
    <message>
      <source>Fits one of the two published methods to your own labelled images. Give the result as the model file of a survey. An image with no label counts as sound road.</source>
      <translation>Ajusta uno de los dos métodos publicados a sus propias imágenes etiquetadas. Use el resultado como archivo de modelo de una inspección. Una imagen sin etiqueta cuenta como firme sano.</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>Carpeta</translation>
    </message>
    <message>
      <source>Folder of images</source>
      <translation>Carpeta de imágenes</translation>
    </message>
    <message>
      <source>Folder of labelled images</source>
      <translation>Carpeta de imágenes etiquetadas</translation>
    </message>
    <message>
      <source>Folder of videos and tracks</source>
      <translation>Carpeta de vídeos y trazas</translation>
    </message>
    <message>
      <source>Folder of wheels</source>
      <translation>Carpeta de paquetes wheel</translation>
    </message>
    <message>
      <source>Folders inside it are searched too.</source>
      <translation>También se busca en sus subcarpetas.</translation>
    </message>
    <message>
      <source>For a computer that is offline. Run this without confirming, and it gives the command that fills the folder on another computer.</source>
      <translation>Para un equipo sin conexión. Ejecute esto sin confirmar y le dará la orden que llena la carpeta en otro equipo.</translation>
    </message>
    <message>
      <source>For a newer model or corrected options. Your decisions are kept.</source>
      <translation>Para un modelo más nuevo u opciones corregidas. Sus decisiones se conservan.</translation>
    </message>
    <message>
      <source>For all projects.</source>
      <translation>Para todos los proyectos.</translation>
    </message>
    <message>
      <source>For blocks, with the treatment.</source>
      <translation>Para cuadras, junto con el tratamiento.</translation>
    </message>
    <message>
      <source>For blocks: its name, as in the price table.</source>
      <translation>Para cuadras: su nombre, como en la tabla de precios.</translation>
    </message>
    <message>
      <source>For the photographs.</source>
      <translation>Para las fotografías.</translation>
    </message>
    <message>
      <source>For the reasons why road was not seen.</source>
      <translation>Para los motivos por los que no se vio la vía.</translation>
    </message>
    <message>
      <source>For the record's mosaic and the strip review.</source>
      <translation>Para el mosaico del registro y la revisión por franjas.</translation>
    </message>
    <message>
      <source>For the work programme.</source>
      <translation>Para el programa de obras.</translation>
    </message>
    <message>
      <source>For widths that name none. Leave blank to have it worked out.</source>
      <translation>Para los anchos que no indican ninguna. Déjelo en blanco para que se deduzca.</translation>
    </message>
    <message>
      <source>Forecast</source>
      <translation>Previsión</translation>
    </message>
    <message>
      <source>Forward</source>
      <translation>Hacia delante</translation>
    </message>
    <message>
      <source>Found as</source>
      <translation>Detectado como</translation>
    </message>
    <message>
      <source>Frames</source>
      <translation>Fotogramas</translation>
    </message>
    <message>
      <source>Frames are far apart on the road. Film at 30 frames a second, or drive slower.</source>
      <translation>Los fotogramas quedan muy separados sobre la vía. Grabe a 30 fotogramas por segundo o conduzca más despacio.</translation>
    </message>
    <message>
      <source>From</source>
      <translation>Desde</translation>
    </message>
    <message>
      <source>From (m)</source>
      <translation>Desde (m)</translation>
    </message>
    <message>
      <source>From 0 to 100. Rows without one are skipped.</source>
      <translation>De 0 a 100. Las filas sin valor se omiten.</translation>
    </message>
    <message>
      <source>From another pass: {facts}</source>
      <translation>De otra pasada: {facts}</translation>
    </message>
    <message>
      <source>From street</source>
      <translation>Desde la calle</translation>
    </message>
    <message>
      <source>From the footage</source>
      <translation>Según el vídeo</translation>
    </message>
    <message>
      <source>From the roads, the observations and the decisions. No video is needed.</source>
      <translation>A partir de las vías, las observaciones y las decisiones. No hace falta ningún vídeo.</translation>
    </message>
    <message>
      <source>From {count} decisions: average precision on those held back went from {before:.2f} to {after:.2f}.</source>
      <translation>Con {count} decisiones: la precisión media en las reservadas pasó de {before:.2f} a {after:.2f}.</translation>
    </message>
    <message>
      <source>Frozen picture</source>
      <translation>Imagen congelada</translation>
    </message>
    <message>
      <source>Funded</source>
      <translation>Financ.</translation>
    </message>
    <message>
      <source>Funded work costs {funded}, out of {needed} needed.</source>
      <translation>Las obras financiadas cuestan {funded}, de {needed} necesarios.</translation>
    </message>
    <message>
      <source>Funded: part of the programme that gives the most for the budget.</source>
      <translation>Financiada: forma parte del programa que más rinde con el presupuesto.</translation>
    </message>
    <message>
      <source>Funded: potholes are made safe first.</source>
      <translation>Financiada: primero se reparan los baches.</translation>
    </message>
    <message>
      <source>Funded: you forced it in.</source>
      <translation>Financiada: usted la impuso.</translation>
    </message>
    <message>
      <source>GPS track</source>
      <translation>Traza GPS</translation>
    </message>
    <message>
      <source>GPX, NMEA, KML, TCX, FIT, a table or a point layer. Leave blank if the camera has GPS, or if the track lies beside the video under its name.</source>
      <translation>GPX, NMEA, KML, TCX, FIT, una tabla o una capa de puntos. Déjelo en blanco si la cámara tiene GPS o si la traza está junto al vídeo con su mismo nombre.</translation>
    </message>
    <message>
      <source>GPX, NMEA, KML, TCX, FIT, a table, a point layer, or a video with GPS.</source>
      <translation>GPX, NMEA, KML, TCX, FIT, una tabla, una capa de puntos o un vídeo con GPS.</translation>
    </message>
    <message>
      <source>Gain over worst first (%)</source>
      <translation>Mejora frente a empezar por lo peor (%)</translation>
    </message>
    <message>
      <source>Give a record, or a cracks layer.</source>
      <translation>Indique un registro o una capa de fisuras.</translation>
    </message>
    <message>
      <source>Give a record, or a road condition layer, with 1 to {limit:,} blocks.</source>
      <translation>Indique un registro, o una capa de estado del firme, con entre 1 y {limit:,} cuadras.</translation>
    </message>
    <message>
      <source>Give no more yearly budgets than years, and no more than {count} to compare.</source>
      <translation>No indique más presupuestos anuales que años, ni más de {count} para comparar.</translation>
    </message>
    <message>
      <source>Give the currency as a symbol or a code: $, € or CHF.</source>
      <translation>Indique la moneda con un símbolo o un código: $, € o CHF.</translation>
    </message>
    <message>
      <source>Give the programme as well as its forecast or scenarios.</source>
      <translation>Indique el programa además de su previsión o sus escenarios.</translation>
    </message>
    <message>
      <source>Give the starting point with its CRS, like -3.7,40.4 [EPSG:4326].</source>
      <translation>Indique el punto de partida con su SRC, como -3.7,40.4 [EPSG:4326].</translation>
    </message>
    <message>
      <source>Give the treatment that was done, and the PCI after it.</source>
      <translation>Indique el tratamiento realizado y el PCI posterior.</translation>
    </message>
    <message>
      <source>Glare</source>
      <translation>Deslumbramiento</translation>
    </message>
    <message>
      <source>GoPro chapters and dashcam clips that follow on, in the same folder, are one drive.</source>
      <translation>Los capítulos de GoPro y los clips consecutivos de una cámara de salpicadero, en la misma carpeta, son un solo recorrido.</translation>
    </message>
    <message>
      <source>Good</source>
      <translation>Bueno</translation>
    </message>
    <message>
      <source>Good is a PCI above 70; poor is 55 or below. Scores are over the area really seen. A segment less than half seen is not rated.</source>
      <translation>Bueno es un PCI superior a 70; malo, de 55 o menos. Las notas se calculan sobre la superficie realmente vista. Un tramo visto en menos de la mitad no se califica.</translation>
    </message>
    <message>
      <source>Grainy picture</source>
      <translation>Imagen con ruido</translation>
    </message>
    <message>
      <source>Help</source>
      <translation>Ayuda</translation>
    </message>
    <message>
      <source>Hide the findings</source>
      <translation>Ocultar los hallazgos</translation>
    </message>
    <message>
      <source>High</source>
      <translation>Alta</translation>
    </message>
    <message>
      <source>History</source>
      <translation>Historial</translation>
    </message>
    <message>
      <source>Holding today's PCI</source>
      <translation>Mantener el PCI actual</translation>
    </message>
    <message>
      <source>Horizontal field of view (degrees)</source>
      <translation>Campo de visión horizontal (grados)</translation>
    </message>
    <message>
      <source>Id field</source>
      <translation>Campo de id</translation>
    </message>
    <message>
      <source>Images with at most one class. Rows are labels; columns are the most confident box.</source>
      <translation>Imágenes con una clase como máximo. Las filas son las etiquetas; las columnas, el recuadro de mayor confianza.</translation>
    </message>
    <message>
      <source>Images written: {count}</source>
      <translation>Imágenes guardadas: {count}</translation>
    </message>
    <message>
      <source>Import a GPS track</source>
      <translation>Importar una traza GPS</translation>
    </message>
    <message>
      <source>Import ratings</source>
      <translation>Importar calificaciones</translation>
    </message>
    <message>
      <source>In driving order</source>
      <translation>En el orden del recorrido</translation>
    </message>
    <message>
      <source>In place of the record's, such as a selection.</source>
      <translation>En lugar de la capa del registro; por ejemplo, una selección.</translation>
    </message>
    <message>
      <source>In the currency of the price table.</source>
      <translation>En la moneda de la tabla de precios.</translation>
    </message>
    <message>
      <source>In the layer {layer}, either {one} or {other} could be {name}, since a Shapefile cuts names short. Rename the one that is yours.</source>
      <translation>En la capa {layer}, tanto {one} como {other} podrían ser {name}, porque un Shapefile recorta los nombres. Cambie el nombre del que sea suyo.</translation>
    </message>
    <message>
      <source>Inflation (% a year)</source>
      <translation>Inflación (% anual)</translation>
    </message>
    <message>
      <source>Install libraries</source>
      <translation>Instalar bibliotecas</translation>
    </message>
    <message>
      <source>Installing {names}</source>
      <translation>Instalando {names}</translation>
    </message>
    <message>
      <source>Is each class present in the image?</source>
      <translation>¿Aparece cada clase en la imagen?</translation>
    </message>
    <message>
      <source>It has no heading, and no photograph near it shows the way of the road. Take photographs in a row along the road, or switch on the camera's compass.</source>
      <translation>No tiene rumbo, y ninguna fotografía cercana muestra la dirección de la vía. Tome fotografías seguidas a lo largo de la vía o active la brújula de la cámara.</translation>
    </message>
    <message>
      <source>It holds several tracks of the same time: {names}. Save the right one by itself.</source>
      <translation>Contiene varias trazas de la misma hora: {names}. Guarde la correcta por separado.</translation>
    </message>
    <message>
      <source>It holds the record's block_id, or a road_id or street name for all the blocks of that road.</source>
      <translation>Contiene el block_id del registro, o un road_id o nombre de calle para todas las cuadras de esa vía.</translation>
    </message>
    <message>
      <source>It is created if it is not there.</source>
      <translation>Se crea si no existe.</translation>
    </message>
    <message>
      <source>It tells which defects a treatment mends, and what it adds.</source>
      <translation>Indica qué defectos repara un tratamiento y cuánto aporta.</translation>
    </message>
    <message>
      <source>It was treated too lately to be treated again.</source>
      <translation>Se trató hace demasiado poco para volver a tratarla.</translation>
    </message>
    <message>
      <source>Jobs</source>
      <translation>Obras</translation>
    </message>
    <message>
      <source>Join the recording's other chapters</source>
      <translation>Unir los demás capítulos de la grabación</translation>
    </message>
    <message>
      <source>Keep 15 m behind other traffic, and aim the camera along the lane.</source>
      <translation>Manténgase a 15 m del tráfico y apunte la cámara a lo largo del carril.</translation>
    </message>
    <message>
      <source>Keep the road from above</source>
      <translation>Guardar la calzada vista desde arriba</translation>
    </message>
    <message>
      <source>Kept {count} reviewed cracks from the earlier run.</source>
      <translation>Se conservan {count} grietas revisadas de la ejecución anterior.</translation>
    </message>
    <message>
      <source>Labels are white; the detector's boxes are coloured.</source>
      <translation>Las etiquetas van en blanco; los recuadros del detector, en color.</translation>
    </message>
    <message>
      <source>Labels of images that are not here are ignored: {names}</source>
      <translation>Se ignoran las etiquetas de imágenes que no están aquí: {names}</translation>
    </message>
    <message>
      <source>Labels of unknown classes are ignored: {names}</source>
      <translation>Se ignoran las etiquetas de clases desconocidas: {names}</translation>
    </message>
    <message>
      <source>Last filmed</source>
      <translation>Última filmación</translation>
    </message>
    <message>
      <source>Later segments</source>
      <translation>Tramos posteriores</translation>
    </message>
    <message>
      <source>Later years have the budget above.</source>
      <translation>Los años siguientes tienen el presupuesto de arriba.</translation>
    </message>
    <message>
      <source>Latitude</source>
      <translation>Latitud</translation>
    </message>
    <message>
      <source>Learn from the review</source>
      <translation>Aprender de la revisión</translation>
    </message>
    <message>
      <source>Least confident first</source>
      <translation>Primero las de menor confianza</translation>
    </message>
    <message>
      <source>Leave blank to have it estimated.</source>
      <translation>Déjelo en blanco para que se estime.</translation>
    </message>
    <message>
      <source>Length</source>
      <translation>Longitud</translation>
    </message>
    <message>
      <source>Length (m)</source>
      <translation>Longitud (m)</translation>
    </message>
    <message>
      <source>Libraries installed</source>
      <translation>Bibliotecas instaladas</translation>
    </message>
    <message>
      <source>Line {line} of the treatments needs a name, one price and years above zero, a pci_min below its pci_max, and no pci_after above 100.</source>
      <translation>La línea {line} de los tratamientos necesita un nombre, un solo precio y años mayores que cero, un pci_min menor que su pci_max y un pci_after no mayor que 100.</translation>
    </message>
    <message>
      <source>Line {line}, {name}</source>
      <translation>Línea {line}, {name}</translation>
    </message>
    <message>
      <source>Line {line}: "{text}" is not a clear hemisphere. Write N, S, E or W.</source>
      <translation>Línea {line}: "{text}" no es un hemisferio claro. Escriba N, S, E o W.</translation>
    </message>
    <message>
      <source>Line {line}: {text} is not a PCI from 0 to 100. Check the PCI field.</source>
      <translation>Línea {line}: {text} no es un PCI de 0 a 100. Compruebe el campo de PCI.</translation>
    </message>
    <message>
      <source>Lists the potholes and the cracks to seal in driving order, as a PDF, a GPX file and a project for QField, with a contractor's quantities. Bring the crew's ticks back with Record finished work.</source>
      <translation>Lista los baches y las fisuras por sellar en orden de recorrido, en un PDF, un archivo GPX y un proyecto para QField, con las mediciones para el contratista. Incorpore las marcas de la cuadrilla con Registrar obras terminadas.</translation>
    </message>
    <message>
      <source>Load this survey's own coverage and road condition layers, once each, or bring it into a record.</source>
      <translation>Cargue una sola vez las capas de cobertura y de estado del firme de esta misma inspección, o incorpórela a un registro.</translation>
    </message>
    <message>
      <source>Loads every timed position in a track file or a video as a point, exactly as logged. Times with no zone are taken as UTC.</source>
      <translation>Carga como un punto cada posición con hora de un archivo de traza o un vídeo, tal como se registró. Las horas sin zona se toman como UTC.</translation>
    </message>
    <message>
      <source>Lock the focus on the road, clean the lens, and fix the camera rigidly.</source>
      <translation>Fije el enfoque en la calzada, limpie la lente y sujete bien la cámara.</translation>
    </message>
    <message>
      <source>Log GPS once a second, with the receiver under the windscreen.</source>
      <translation>Registre el GPS una vez por segundo, con el receptor bajo el parabrisas.</translation>
    </message>
    <message>
      <source>Longitude</source>
      <translation>Longitud</translation>
    </message>
    <message>
      <source>Longitudinal crack</source>
      <translation>Grieta longitudinal</translation>
    </message>
    <message>
      <source>Look after the record</source>
      <translation>Mantener el registro</translation>
    </message>
    <message>
      <source>Low</source>
      <translation>Baja</translation>
    </message>
    <message>
      <source>Maintenance plan</source>
      <translation>Plan de conservación</translation>
    </message>
    <message>
      <source>Make a web map</source>
      <translation>Crear un mapa web</translation>
    </message>
    <message>
      <source>Make a work list</source>
      <translation>Crear una lista de trabajo</translation>
    </message>
    <message>
      <source>Mean F-measure per image</source>
      <translation>Medida F media por imagen</translation>
    </message>
    <message>
      <source>Mean PCI</source>
      <translation>PCI medio</translation>
    </message>
    <message>
      <source>Mean PCI at the end of each year</source>
      <translation>PCI medio al final de cada año</translation>
    </message>
    <message>
      <source>Mean PCI to reach</source>
      <translation>PCI medio que alcanzar</translation>
    </message>
    <message>
      <source>Mean PCI {pci}</source>
      <translation>PCI medio {pci}</translation>
    </message>
    <message>
      <source>Mean recall in the confusion matrix</source>
      <translation>Sensibilidad media en la matriz de confusión</translation>
    </message>
    <message>
      <source>Medium</source>
      <translation>Media</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>Método</translation>
    </message>
    <message>
      <source>Metre grid</source>
      <translation>Cuadrícula métrica</translation>
    </message>
    <message>
      <source>Metres</source>
      <translation>Metros</translation>
    </message>
    <message>
      <source>Metric</source>
      <translation>Métricas</translation>
    </message>
    <message>
      <source>Missing: {names}. To download them, run this again and confirm (CONFIRM=true). If this computer is offline, run the following on one like it, and give its folder as WHEELS: {command}</source>
      <translation>Faltan: {names}. Para descargarlas, vuelva a ejecutar esto y confirme (CONFIRM=true). Si este equipo no tiene conexión, ejecute lo siguiente en otro igual e indique su carpeta como WHEELS: {command}</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>Modelo</translation>
    </message>
    <message>
      <source>Model file</source>
      <translation>Archivo de modelo</translation>
    </message>
    <message>
      <source>Mosaic</source>
      <translation>Mosaico</translation>
    </message>
    <message>
      <source>Mosaic {year}</source>
      <translation>Mosaico {year}</translation>
    </message>
    <message>
      <source>Most that any programme could add (%)</source>
      <translation>Lo más que podría añadir otro programa (%)</translation>
    </message>
    <message>
      <source>Mounting</source>
      <translation>Montaje</translation>
    </message>
    <message>
      <source>Multiplies each segment's benefit. An empty value counts as the median.</source>
      <translation>Multiplica el beneficio de cada tramo. Un valor vacío cuenta como la mediana.</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>Nombre</translation>
    </message>
    <message>
      <source>Names each road in the results.</source>
      <translation>Da nombre a cada vía en los resultados.</translation>
    </message>
    <message>
      <source>Names the blocks and their cross streets, if the field above is an id.</source>
      <translation>Da nombre a las cuadras y a sus calles transversales, si el campo anterior es un id.</translation>
    </message>
    <message>
      <source>Narrowest crack that would show (mm)</source>
      <translation>Grieta más fina que se vería (mm)</translation>
    </message>
    <message>
      <source>Needed if the jobs are of several years.</source>
      <translation>Necesario si las obras son de varios años.</translation>
    </message>
    <message>
      <source>Needed, not funded</source>
      <translation>Necesaria, sin financiar</translation>
    </message>
    <message>
      <source>Neural network (most accurate)</source>
      <translation>Red neuronal (la más precisa)</translation>
    </message>
    <message>
      <source>New record</source>
      <translation>Nuevo registro</translation>
    </message>
    <message>
      <source>No Dask scheduler answers at {address}. Check that it is running.</source>
      <translation>Ningún planificador de Dask responde en {address}. Compruebe que está en marcha.</translation>
    </message>
    <message>
      <source>No GPS</source>
      <translation>Sin GPS</translation>
    </message>
    <message>
      <source>No clip could be surveyed. {name}: {reason}</source>
      <translation>No se pudo inspeccionar ningún clip. {name}: {reason}</translation>
    </message>
    <message>
      <source>No crack</source>
      <translation>Sin grieta</translation>
    </message>
    <message>
      <source>No crack to show. Open a record, and add drives to it.</source>
      <translation>No hay grietas que mostrar. Abra un registro y añádale recorridos.</translation>
    </message>
    <message>
      <source>No frame of {name} could be read while the track has a position. Check that both files are whole and from the same drive.</source>
      <translation>No se pudo leer ningún fotograma de {name} mientras la traza tiene posición. Compruebe que ambos archivos están completos y son del mismo recorrido.</translation>
    </message>
    <message>
      <source>No labels were found. Use boxes.csv, COCO, Pascal VOC or YOLO files, or one folder per class, with these class names: {classes}.</source>
      <translation>No se encontraron etiquetas. Use boxes.csv, archivos COCO, Pascal VOC o YOLO, o una carpeta por clase, con estos nombres de clase: {classes}.</translation>
    </message>
    <message>
      <source>No limit on money</source>
      <translation>Sin límite de dinero</translation>
    </message>
    <message>
      <source>No other survey of this lane in {year}</source>
      <translation>No hay otra inspección de este carril en {year}</translation>
    </message>
    <message>
      <source>No other year</source>
      <translation>Ningún otro año</translation>
    </message>
    <message>
      <source>No photograph</source>
      <translation>Sin fotografía</translation>
    </message>
    <message>
      <source>No rated row's id ({theirs}) is a block_id or road_id of the record ({ours}). Check the id field.</source>
      <translation>El id de ninguna fila calificada ({theirs}) es un block_id o road_id del registro ({ours}). Compruebe el campo de id.</translation>
    </message>
    <message>
      <source>No rating is above 10, so they are not PCIs from 0 to 100. Check the PCI field.</source>
      <translation>Ninguna calificación supera 10, así que no son PCI de 0 a 100. Compruebe el campo de PCI.</translation>
    </message>
    <message>
      <source>No reviewed crack could be exported. Confirm or reject some, and see the log.</source>
      <translation>No se pudo exportar ninguna grieta revisada. Confirme o rechace algunas, y consulte los mensajes.</translation>
    </message>
    <message>
      <source>No road is of these classes of the treatments table: {absent}. The roads have: {present}.</source>
      <translation>Ninguna vía es de estas clases de la tabla de tratamientos: {absent}. Las vías tienen: {present}.</translation>
    </message>
    <message>
      <source>No road was rated: no segment was seen for half its length. Drive farther, or shorten the segments.</source>
      <translation>No se calificó ninguna vía: de ningún tramo se vio la mitad. Recorra más distancia o acorte los tramos.</translation>
    </message>
    <message>
      <source>No road was rated: too little of it was seen well. The coverage layer's reason says why.</source>
      <translation>No se calificó ninguna vía: se vio bien demasiado poco. El motivo de la capa de cobertura dice por qué.</translation>
    </message>
    <message>
      <source>No road was rated: what was driven is not asphalt, or the roads layer excludes it.</source>
      <translation>No se calificó ninguna vía: lo recorrido no es asfalto, o la capa de vías lo excluye.</translation>
    </message>
    <message>
      <source>No screen is left with these filters.</source>
      <translation>No queda ninguna pantalla con estos filtros.</translation>
    </message>
    <message>
      <source>No street has that name.</source>
      <translation>Ninguna calle tiene ese nombre.</translation>
    </message>
    <message>
      <source>No street, road_id or block_id is called {names}. Check the spelling, and put a semicolon between names.</source>
      <translation>Ninguna calle, road_id ni block_id se llama {names}. Revise la ortografía y separe los nombres con punto y coma.</translation>
    </message>
    <message>
      <source>No strip is there. Click on a surveyed road, or look one by one.</source>
      <translation>Ahí no hay ninguna franja. Haga clic en una vía inspeccionada, o revise uno a uno.</translation>
    </message>
    <message>
      <source>No surveyed road is there. Click on the coverage line.</source>
      <translation>Ahí no hay vía inspeccionada. Pulse sobre la línea de cobertura.</translation>
    </message>
    <message>
      <source>No track in the folder fits this video. Add the drive's GPS track.</source>
      <translation>Ninguna traza de la carpeta encaja con este vídeo. Añada la traza GPS del recorrido.</translation>
    </message>
    <message>
      <source>No treatment applies at PCI {pci:.0f}.</source>
      <translation>No corresponde ningún tratamiento con PCI {pci:.0f}.</translation>
    </message>
    <message>
      <source>No treatment of the table suits {names} in the years asked for, so they cannot be forced in.</source>
      <translation>Ningún tratamiento de la tabla conviene a {names} en los años pedidos, así que no se pueden imponer.</translation>
    </message>
    <message>
      <source>No version suits this QGIS's Python and NumPy. Install a newer QGIS.</source>
      <translation>Ninguna versión sirve para el Python y el NumPy de este QGIS. Instale un QGIS más reciente.</translation>
    </message>
    <message>
      <source>No work</source>
      <translation>Sin obra</translation>
    </message>
    <message>
      <source>No work is funded.</source>
      <translation>No hay obras financiadas.</translation>
    </message>
    <message>
      <source>None of the budgets tried ends at PCI {target:.1f} with these treatments. With no limit on money, it ends at {best:.1f}.</source>
      <translation>Ninguno de los presupuestos probados termina en un PCI de {target:.1f} con estos tratamientos. Sin límite de dinero, termina en {best:.1f}.</translation>
    </message>
    <message>
      <source>None of the cracks is from the drives in {layer}. Give that survey's cracks layer too, even if it is empty.</source>
      <translation>Ninguna de las grietas es de los recorridos de {layer}. Indique también la capa de grietas de esa inspección, aunque esté vacía.</translation>
    </message>
    <message>
      <source>None of the images could be read. Check that they were copied whole.</source>
      <translation>No se pudo leer ninguna imagen. Compruebe que se copiaron completas.</translation>
    </message>
    <message>
      <source>None of the plan's jobs lies on these roads. Give a plan that was made from them.</source>
      <translation>Ninguna obra del plan está en estas vías. Indique un plan hecho a partir de ellas.</translation>
    </message>
    <message>
      <source>None of the roads has a PCI. Survey them, or import their ratings.</source>
      <translation>Ninguna vía tiene PCI. Inspecciónelas o importe sus calificaciones.</translation>
    </message>
    <message>
      <source>None of the ticked defects is in this record. Choose the list's own record.</source>
      <translation>Ninguno de los defectos marcados está en este registro. Elija el registro de la lista.</translation>
    </message>
    <message>
      <source>None of the values of {field} is known as asphalt: {values}. List those that are in ASPHALT_VALUES.</source>
      <translation>Ningún valor de {field} se reconoce como asfalto: {values}. Indique los que lo son en ASPHALT_VALUES.</translation>
    </message>
    <message>
      <source>North is up</source>
      <translation>Norte arriba</translation>
    </message>
    <message>
      <source>Not checked by an engineer.</source>
      <translation>Sin revisar por un ingeniero.</translation>
    </message>
    <message>
      <source>Not filmed</source>
      <translation>Sin grabar</translation>
    </message>
    <message>
      <source>Not funded: at {cost} it is smaller than the least job, {least}.</source>
      <translation>No financiada: con {cost} es menor que la obra mínima, {least}.</translation>
    </message>
    <message>
      <source>Not funded: it costs {cost}, and that year's whole budget, less any potholes, is {budget}.</source>
      <translation>No financiada: cuesta {cost}, y todo el presupuesto de ese año, descontados los baches, es {budget}.</translation>
    </message>
    <message>
      <source>Not funded: it costs {cost}, and {left} is left after jobs that together give more.</source>
      <translation>No financiada: cuesta {cost}, y quedan {left} tras obras que juntas rinden más.</translation>
    </message>
    <message>
      <source>Not funded: it costs {cost}. What you forced in takes {forced} first, and {left} is left after the best use of the rest.</source>
      <translation>No financiada: cuesta {cost}. Lo que usted impuso se lleva antes {forced}, y quedan {left} tras el mejor uso del resto.</translation>
    </message>
    <message>
      <source>Not funded: it would not raise the PCI.</source>
      <translation>No financiada: no subiría el PCI.</translation>
    </message>
    <message>
      <source>Not funded: its weight is zero.</source>
      <translation>No financiada: su peso es cero.</translation>
    </message>
    <message>
      <source>Not funded: the budget does not cover all the potholes.</source>
      <translation>No financiada: el presupuesto no cubre todos los baches.</translation>
    </message>
    <message>
      <source>Not funded: you kept it out.</source>
      <translation>No financiada: usted la excluyó.</translation>
    </message>
    <message>
      <source>Not rated, so no work is planned.</source>
      <translation>Sin calificar, por lo que no se prevé ninguna obra.</translation>
    </message>
    <message>
      <source>Not rated: {km:.3f} km. {reason}. {cure}</source>
      <translation>Sin calificar: {km:.3f} km. {reason}. {cure}</translation>
    </message>
    <message>
      <source>Not seen in the earlier survey</source>
      <translation>No visto en la inspección anterior</translation>
    </message>
    <message>
      <source>Not seen in the later survey</source>
      <translation>No visto en la inspección posterior</translation>
    </message>
    <message>
      <source>Not seen well</source>
      <translation>Mal visto</translation>
    </message>
    <message>
      <source>Not surveyed</source>
      <translation>Sin inspeccionar</translation>
    </message>
    <message>
      <source>Not used as a track: {reason}</source>
      <translation>No se usa como traza: {reason}</translation>
    </message>
    <message>
      <source>Note</source>
      <translation>Nota</translation>
    </message>
    <message>
      <source>Nothing is ticked off on this list. Give the crew's copy.</source>
      <translation>No hay nada marcado en esta lista. Indique la copia de la cuadrilla.</translation>
    </message>
    <message>
      <source>Of its part from {start} to {end}: {reason}</source>
      <translation>De su parte entre {start} y {end}: {reason}</translation>
    </message>
    <message>
      <source>Off gives LBP one histogram of the whole image, which is less accurate.</source>
      <translation>Si se desactiva, LBP usa un solo histograma de toda la imagen, que es menos preciso.</translation>
    </message>
    <message>
      <source>On some drives the clock or camera was assumed, so places and sizes are less sure.</source>
      <translation>En algunos recorridos se supuso el reloj o la cámara, por lo que las posiciones y los tamaños son menos seguros.</translation>
    </message>
    <message>
      <source>One by one</source>
      <translation>Uno a uno</translation>
    </message>
    <message>
      <source>One of the surveys has no segments. Give two segment layers.</source>
      <translation>Una de las inspecciones no tiene tramos. Indique dos capas de tramos.</translation>
    </message>
    <message>
      <source>One point per defect.</source>
      <translation>Un punto por cada defecto.</translation>
    </message>
    <message>
      <source>One row per box found.</source>
      <translation>Una fila por recuadro hallado.</translation>
    </message>
    <message>
      <source>One row per job, with the reason for it.</source>
      <translation>Una fila por obra, con su justificación.</translation>
    </message>
    <message>
      <source>One video start cannot fit several recordings. Leave it blank.</source>
      <translation>Un único inicio de vídeo no puede servir para varias grabaciones. Déjelo en blanco.</translation>
    </message>
    <message>
      <source>One way</source>
      <translation>Sentido único</translation>
    </message>
    <message>
      <source>One-way field</source>
      <translation>Campo de sentido único</translation>
    </message>
    <message>
      <source>Only a part of {names} was treated, but all of it waits for its next job. To plan the rest, give the record's segments layer.</source>
      <translation>Solo se trató una parte de {names}, pero todo espera a su próxima obra. Para planificar el resto, indique la capa segments del registro.</translation>
    </message>
    <message>
      <source>Only asphalt is rated. Where it is empty, the footage decides.</source>
      <translation>Solo se califica el asfalto. Donde esté vacío, decide el vídeo.</translation>
    </message>
    <message>
      <source>Only defects that an engineer confirmed</source>
      <translation>Solo defectos confirmados por un ingeniero</translation>
    </message>
    <message>
      <source>Only the jobs of the year</source>
      <translation>Solo las obras del año</translation>
    </message>
    <message>
      <source>Only {width:.1f} m of the lane is in view. Use a wider lens, or mount the camera higher.</source>
      <translation>Solo se ven {width:.1f} m del carril. Use un objetivo más angular o monte la cámara más alta.</translation>
    </message>
    <message>
      <source>Open a record</source>
      <translation>Abrir un registro</translation>
    </message>
    <message>
      <source>Open a record first.</source>
      <translation>Abra primero un registro.</translation>
    </message>
    <message>
      <source>Or leave it blank, and give the layers.</source>
      <translation>O déjelo en blanco e indique las capas.</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>Otro</translation>
    </message>
    <message>
      <source>Other budgets to compare</source>
      <translation>Otros presupuestos que comparar</translation>
    </message>
    <message>
      <source>Otherwise the others are listed too, and marked.</source>
      <translation>Si no, los demás también se listan, señalados.</translation>
    </message>
    <message>
      <source>Our price table</source>
      <translation>Nuestra tabla de precios</translation>
    </message>
    <message>
      <source>PCI after</source>
      <translation>PCI posterior</translation>
    </message>
    <message>
      <source>PCI after the work</source>
      <translation>PCI tras la obra</translation>
    </message>
    <message>
      <source>PCI at best</source>
      <translation>PCI en el mejor caso</translation>
    </message>
    <message>
      <source>PCI at worst</source>
      <translation>PCI en el peor caso</translation>
    </message>
    <message>
      <source>PCI field</source>
      <translation>Campo de PCI</translation>
    </message>
    <message>
      <source>PCI set by the engineer</source>
      <translation>PCI fijado por el técnico</translation>
    </message>
    <message>
      <source>PCI {pci:g} in {year} suits {treatment}.</source>
      <translation>Al PCI {pci:g} de {year} le conviene {treatment}.</translation>
    </message>
    <message>
      <source>PCI {pci}; defects: {count}</source>
      <translation>PCI {pci}; defectos: {count}</translation>
    </message>
    <message>
      <source>Page</source>
      <translation>Página</translation>
    </message>
    <message>
      <source>Passes</source>
      <translation>Pasadas</translation>
    </message>
    <message>
      <source>Patch</source>
      <translation>Parche</translation>
    </message>
    <message>
      <source>PaveTrace has all the libraries that it needs.</source>
      <translation>PaveTrace tiene todas las bibliotecas que necesita.</translation>
    </message>
    <message>
      <source>PaveTrace help</source>
      <translation>Ayuda de PaveTrace</translation>
    </message>
    <message>
      <source>PaveTrace needs these Python libraries: {names}. Choose Plugins &gt; PaveTrace &gt; Install libraries, or run pavetrace:installlibraries.</source>
      <translation>PaveTrace necesita estas bibliotecas de Python: {names}. Elija Complementos &gt; PaveTrace &gt; Instalar bibliotecas, o ejecute pavetrace:installlibraries.</translation>
    </message>
    <message>
      <source>PaveTrace review</source>
      <translation>Revisión de PaveTrace</translation>
    </message>
    <message>
      <source>Paving</source>
      <translation>Adoquinado</translation>
    </message>
    <message>
      <source>Percent</source>
      <translation>Porcentaje</translation>
    </message>
    <message>
      <source>Photograph</source>
      <translation>Fotografía</translation>
    </message>
    <message>
      <source>Photographed {day}</source>
      <translation>Fotografía del {day}</translation>
    </message>
    <message>
      <source>Picture too coarse</source>
      <translation>Imagen demasiado basta</translation>
    </message>
    <message>
      <source>Plain arrays; opening one runs no code.</source>
      <translation>Solo contiene matrices; abrirlo no ejecuta código.</translation>
    </message>
    <message>
      <source>Plan a programme of several years</source>
      <translation>Planificar un programa de varios años</translation>
    </message>
    <message>
      <source>Plan maintenance</source>
      <translation>Planificar la conservación</translation>
    </message>
    <message>
      <source>Planned</source>
      <translation>Prevista</translation>
    </message>
    <message>
      <source>Planned work</source>
      <translation>Obras previstas</translation>
    </message>
    <message>
      <source>Point at a finding first.</source>
      <translation>Señale primero un hallazgo.</translation>
    </message>
    <message>
      <source>Poor</source>
      <translation>Malo</translation>
    </message>
    <message>
      <source>Poor %</source>
      <translation>% malo</translation>
    </message>
    <message>
      <source>Position error (m)</source>
      <translation>Error de posición (m)</translation>
    </message>
    <message>
      <source>Pothole</source>
      <translation>Bache</translation>
    </message>
    <message>
      <source>Potholes</source>
      <translation>Baches</translation>
    </message>
    <message>
      <source>Potholes and sealing</source>
      <translation>Baches y sellado</translation>
    </message>
    <message>
      <source>Potholes found: {count:,}.</source>
      <translation>Baches encontrados: {count:,}.</translation>
    </message>
    <message>
      <source>Potholes only</source>
      <translation>Solo baches</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>Precisión</translation>
    </message>
    <message>
      <source>Prices rise by this much; the budgets do not.</source>
      <translation>Los precios suben en esta medida; los presupuestos, no.</translation>
    </message>
    <message>
      <source>Printed on the first page.</source>
      <translation>Se imprime en la primera página.</translation>
    </message>
    <message>
      <source>Programme</source>
      <translation>Programa</translation>
    </message>
    <message>
      <source>Programme or maintenance plan</source>
      <translation>Programa o plan de conservación</translation>
    </message>
    <message>
      <source>PyPI could not be reached. Check the connection, and the proxy under Settings &gt; Options &gt; Network. Or, on a computer like this one that is online, run the following and give its folder as WHEELS: {command}</source>
      <translation>No se pudo conectar con PyPI. Compruebe la conexión y el proxy en Configuración &gt; Opciones &gt; Red. O bien, en un equipo como este que tenga conexión, ejecute lo siguiente e indique su carpeta como WHEELS: {command}</translation>
    </message>
    <message>
      <source>QGIS's Python has no pip. Add it with the installer of QGIS.</source>
      <translation>El Python de QGIS no tiene pip. Añádalo con el instalador de QGIS.</translation>
    </message>
    <message>
      <source>QGIS's Python was not found. Install the libraries with its pip yourself.</source>
      <translation>No se encontró el Python de QGIS. Instale usted las bibliotecas con su pip.</translation>
    </message>
    <message>
      <source>Quantities</source>
      <translation>Mediciones</translation>
    </message>
    <message>
      <source>Quantity</source>
      <translation>Cantidad</translation>
    </message>
    <message>
      <source>Quick neural network</source>
      <translation>Red neuronal rápida</translation>
    </message>
    <message>
      <source>Rank</source>
      <translation>Orden</translation>
    </message>
    <message>
      <source>Ranked jobs</source>
      <translation>Obras por prioridad</translation>
    </message>
    <message>
      <source>Rate and plan</source>
      <translation>Calificar y planificar</translation>
    </message>
    <message>
      <source>Rate roads</source>
      <translation>Calificar vías</translation>
    </message>
    <message>
      <source>Rate the block</source>
      <translation>Calificar la cuadra</translation>
    </message>
    <message>
      <source>Rated by</source>
      <translation>Calificado por</translation>
    </message>
    <message>
      <source>Rated {dates}.</source>
      <translation>Calificación de {dates}.</translation>
    </message>
    <message>
      <source>Rates roads from the cracks and coverage of one or many drives, without the video. Rejected cracks are left out, and a crack seen on several passes counts once. The PCI is an estimate from cracks, potholes and patches, for asphalt.</source>
      <translation>Califica las vías a partir de las grietas y la cobertura de uno o varios recorridos, sin el vídeo. Las grietas rechazadas se omiten, y una grieta vista en varias pasadas cuenta una vez. El PCI es una estimación basada en grietas, baches y parches, para asfalto.</translation>
    </message>
    <message>
      <source>Ravelling</source>
      <translation>Pérdida de áridos</translation>
    </message>
    <message>
      <source>Reaching PCI {pci:g}</source>
      <translation>Alcanzar un PCI de {pci:g}</translation>
    </message>
    <message>
      <source>Rear</source>
      <translation>Hacia atrás</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>Motivo</translation>
    </message>
    <message>
      <source>Recall</source>
      <translation>Sensibilidad</translation>
    </message>
    <message>
      <source>Record</source>
      <translation>Registro</translation>
    </message>
    <message>
      <source>Record finished work</source>
      <translation>Registrar obras terminadas</translation>
    </message>
    <message>
      <source>Recorded by an engineer</source>
      <translation>Anotado por un técnico</translation>
    </message>
    <message>
      <source>Region/wavelet hierarchy</source>
      <translation>Jerarquía de regiones y ondículas</translation>
    </message>
    <message>
      <source>Reject</source>
      <translation>Rechazar</translation>
    </message>
    <message>
      <source>Rejected</source>
      <translation>Rechazada</translation>
    </message>
    <message>
      <source>Rejected, repaired or not counted</source>
      <translation>Rechazado, reparado o no contado</translation>
    </message>
    <message>
      <source>Remove drives</source>
      <translation>Quitar recorridos</translation>
    </message>
    <message>
      <source>Repair</source>
      <translation>Reparación</translation>
    </message>
    <message>
      <source>Repaired</source>
      <translation>Reparado</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>Informe</translation>
    </message>
    <message>
      <source>Reversing</source>
      <translation>Marcha atrás</translation>
    </message>
    <message>
      <source>Review cracks</source>
      <translation>Revisar grietas</translation>
    </message>
    <message>
      <source>Reviewed road too</source>
      <translation>También lo ya revisado</translation>
    </message>
    <message>
      <source>Road</source>
      <translation>Vía</translation>
    </message>
    <message>
      <source>Road class field</source>
      <translation>Campo de clase de vía</translation>
    </message>
    <message>
      <source>Road condition</source>
      <translation>Estado del firme</translation>
    </message>
    <message>
      <source>Road condition report</source>
      <translation>Informe del estado del firme</translation>
    </message>
    <message>
      <source>Road in poor condition (%)</source>
      <translation>Vías en mal estado (%)</translation>
    </message>
    <message>
      <source>Road name or id field</source>
      <translation>Campo con el nombre o el código de la vía</translation>
    </message>
    <message>
      <source>Road rated: {length:.2f} km</source>
      <translation>Vía calificada: {length:.2f} km</translation>
    </message>
    <message>
      <source>Road width field</source>
      <translation>Campo de ancho de la vía</translation>
    </message>
    <message>
      <source>Roads</source>
      <translation>Vías</translation>
    </message>
    <message>
      <source>Roads are cut at this length.</source>
      <translation>Las vías se cortan a esta longitud.</translation>
    </message>
    <message>
      <source>Roads that are drawn over others are rated once, and the copies left out: {names}</source>
      <translation>Las vías dibujadas sobre otras se califican una vez, y se omiten las copias: {names}</translation>
    </message>
    <message>
      <source>Runs a detector on a folder of still images and lists the boxes that it finds, in pixels. It needs no GPS and no camera settings.</source>
      <translation>Aplica un detector a una carpeta de imágenes y enumera los recuadros que encuentra, en píxeles. No necesita GPS ni ajustes de cámara.</translation>
    </message>
    <message>
      <source>Rutting</source>
      <translation>Roderas</translation>
    </message>
    <message>
      <source>Save edits</source>
      <translation>Guardar cambios</translation>
    </message>
    <message>
      <source>Save the price table</source>
      <translation>Guardar la tabla de precios</translation>
    </message>
    <message>
      <source>Scenario</source>
      <translation>Escenario</translation>
    </message>
    <message>
      <source>Scenarios</source>
      <translation>Escenarios</translation>
    </message>
    <message>
      <source>Scenarios to the end of {year}</source>
      <translation>Escenarios hasta el final de {year}</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>Resultado</translation>
    </message>
    <message>
      <source>Scores a detector on labelled images: precision, recall, accuracy and F-measure per class, box F1, a confusion matrix and the worst mistakes. It warns if the model was trained on the same images.</source>
      <translation>Puntúa un detector con imágenes etiquetadas: precisión, sensibilidad, exactitud y medida F por clase, F1 de recuadros, matriz de confusión y peores errores. Avisa si el modelo se entrenó con las mismas imágenes.</translation>
    </message>
    <message>
      <source>Scoring the findings again</source>
      <translation>Puntuando de nuevo los hallazgos</translation>
    </message>
    <message>
      <source>Screen {number} of {count}.</source>
      <translation>Pantalla {number} de {count}.</translation>
    </message>
    <message>
      <source>Seal: {defect}</source>
      <translation>Sellar: {defect}</translation>
    </message>
    <message>
      <source>Sealed crack</source>
      <translation>Grieta sellada</translation>
    </message>
    <message>
      <source>Sealing only</source>
      <translation>Solo sellado</translation>
    </message>
    <message>
      <source>Seen in neither</source>
      <translation>No visto en ninguna</translation>
    </message>
    <message>
      <source>Seen well</source>
      <translation>Bien visto</translation>
    </message>
    <message>
      <source>Segment length</source>
      <translation>Longitud de los tramos</translation>
    </message>
    <message>
      <source>Segments</source>
      <translation>Tramos</translation>
    </message>
    <message>
      <source>Segments with counts, PCI and condition.</source>
      <translation>Tramos con recuentos, PCI y estado.</translation>
    </message>
    <message>
      <source>Select the funded jobs that are finished, all of one year, or give that year.</source>
      <translation>Seleccione las obras financiadas que estén terminadas, todas de un año, o indique ese año.</translation>
    </message>
    <message>
      <source>Set-up check: {name}</source>
      <translation>Comprobación del montaje: {name}</translation>
    </message>
    <message>
      <source>Severity</source>
      <translation>Severidad</translation>
    </message>
    <message>
      <source>Severity unknown</source>
      <translation>Severidad desconocida</translation>
    </message>
    <message>
      <source>Share reviewed</source>
      <translation>Fracción revisada</translation>
    </message>
    <message>
      <source>Share seen</source>
      <translation>Fracción vista</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>Mostrar</translation>
    </message>
    <message>
      <source>Shown at the top of the page.</source>
      <translation>Se muestra en lo alto de la página.</translation>
    </message>
    <message>
      <source>Shows which segments got worse, got better or stayed within 5 PCI points, with the rate per year, and marks road that either survey did not see.</source>
      <translation>Muestra qué tramos empeoraron, mejoraron o variaron menos de 5 puntos de PCI, con el ritmo anual, y marca las vías que alguna de las inspecciones no vio.</translation>
    </message>
    <message>
      <source>Shows, before a long survey, how the clock and the camera would be set: frames with a metre grid, the video's speed over the GPS speed, the filmed part of the track, and advice on the mounting.</source>
      <translation>Muestra, antes de una inspección larga, cómo quedarían el reloj y la cámara: fotogramas con una cuadrícula métrica, la velocidad del vídeo sobre la del GPS, la parte grabada de la traza y consejos de montaje.</translation>
    </message>
    <message>
      <source>Side</source>
      <translation>Lado</translation>
    </message>
    <message>
      <source>Smaller ones, potholes aside, join a neighbour or wait. Blank is 250.</source>
      <translation>Las menores, salvo los baches, se unen a una vecina o esperan. En blanco, 250.</translation>
    </message>
    <message>
      <source>Snapshots folder</source>
      <translation>Carpeta de fotografías</translation>
    </message>
    <message>
      <source>Some Python libraries are missing.</source>
      <translation>Faltan algunas bibliotecas de Python.</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>Velocidad</translation>
    </message>
    <message>
      <source>Spent</source>
      <translation>Gasto</translation>
    </message>
    <message>
      <source>Spent in all</source>
      <translation>Gasto total</translation>
    </message>
    <message>
      <source>Spreadsheet</source>
      <translation>Hoja de cálculo</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>Inicio</translation>
    </message>
    <message>
      <source>Starting point</source>
      <translation>Punto de partida</translation>
    </message>
    <message>
      <source>Starts the one file that keeps a town's roads, drives, decisions and ratings, year after year. The roads are cut into blocks, and listed as still to drive.</source>
      <translation>Crea el único archivo que guarda, año tras año, las vías, los recorridos, las decisiones y las calificaciones de un municipio. Las vías se dividen en cuadras y se listan como pendientes de recorrer.</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>Situación</translation>
    </message>
    <message>
      <source>Still to drive</source>
      <translation>Pendiente de recorrer</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>Parada</translation>
    </message>
    <message>
      <source>Stops</source>
      <translation>Paradas</translation>
    </message>
    <message>
      <source>Stops: {count}, in driving order.</source>
      <translation>Paradas: {count}, en orden de recorrido.</translation>
    </message>
    <message>
      <source>Street</source>
      <translation>Calle</translation>
    </message>
    <message>
      <source>Street name field</source>
      <translation>Campo de nombre de la calle</translation>
    </message>
    <message>
      <source>Street names, road_ids or block_ids, with semicolons between them.</source>
      <translation>Nombres de calle, road_id o block_id, separados por punto y coma.</translation>
    </message>
    <message>
      <source>Streets</source>
      <translation>Calles</translation>
    </message>
    <message>
      <source>Streets to leave alone</source>
      <translation>Calles que no tocar</translation>
    </message>
    <message>
      <source>Streets to treat whatever their benefit</source>
      <translation>Calles que tratar sea cual sea su beneficio</translation>
    </message>
    <message>
      <source>Strips</source>
      <translation>Franjas</translation>
    </message>
    <message>
      <source>Such as 2023-06-15, or a year.</source>
      <translation>Por ejemplo 2023-06-15, o un año.</translation>
    </message>
    <message>
      <source>Such as 2026-06-15. Blank is today.</source>
      <translation>Como 2026-06-15. En blanco, hoy.</translation>
    </message>
    <message>
      <source>Such as 5.5, 5.5 m or 18 ft. Without it, a road is 3.5 m wide for each lane surveyed.</source>
      <translation>Por ejemplo 5,5, 5,5 m o 18 ft. Sin él, una vía mide 3,5 m de ancho por cada carril inspeccionado.</translation>
    </message>
    <message>
      <source>Such as arterial or residential. Each class wears at its own rate.</source>
      <translation>Como arterial o residencial. Cada clase se deteriora a su ritmo.</translation>
    </message>
    <message>
      <source>Surface</source>
      <translation>Superficie</translation>
    </message>
    <message>
      <source>Surface field</source>
      <translation>Campo de superficie</translation>
    </message>
    <message>
      <source>Survey</source>
      <translation>Inspección</translation>
    </message>
    <message>
      <source>Survey a drive</source>
      <translation>Inspeccionar un recorrido</translation>
    </message>
    <message>
      <source>Survey a folder of drives</source>
      <translation>Inspeccionar una carpeta de recorridos</translation>
    </message>
    <message>
      <source>Survey known clips again</source>
      <translation>Inspeccionar de nuevo los vídeos conocidos</translation>
    </message>
    <message>
      <source>Surveyed</source>
      <translation>Inspeccionado</translation>
    </message>
    <message>
      <source>Surveying a simulated drive. It takes about half a minute.</source>
      <translation>Inspeccionando un recorrido simulado. Tarda cerca de medio minuto.</translation>
    </message>
    <message>
      <source>Surveys every video in a folder and below it, pairs each with its GPS track, and writes one set of layers. Each finished clip is kept in the snapshots folder, so a stopped run resumes and a rerun does only new clips. A bad clip is reported and the rest go on.</source>
      <translation>Inspecciona todos los vídeos de una carpeta y sus subcarpetas, empareja cada uno con su traza GPS y escribe un único juego de capas. Cada clip terminado se conserva en la carpeta de fotografías, de modo que una ejecución detenida se reanuda y otra posterior solo procesa los clips nuevos. Si un clip falla, se avisa y se sigue con los demás.</translation>
    </message>
    <message>
      <source>Surveys the videos in a folder and adds them to a record, all together or not at all. A clip that is in the record already is skipped, whatever it is called now. A stopped run resumes. Give the roads only the first time, or to replace them.</source>
      <translation>Inspecciona los vídeos de una carpeta y los añade a un registro, todos juntos o ninguno. Un vídeo que ya está en el registro se omite, se llame como se llame ahora. Una ejecución detenida se reanuda. Indique las vías solo la primera vez, o para sustituirlas.</translation>
    </message>
    <message>
      <source>Table of boxes</source>
      <translation>Tabla de recuadros</translation>
    </message>
    <message>
      <source>Table of ratings</source>
      <translation>Tabla de calificaciones</translation>
    </message>
    <message>
      <source>Table of treatments and prices</source>
      <translation>Tabla de tratamientos y precios</translation>
    </message>
    <message>
      <source>Take more pictures a second, or drive more slowly.</source>
      <translation>Tome más imágenes por segundo o conduzca más despacio.</translation>
    </message>
    <message>
      <source>Take the filter off {name}, so that all of it is used.</source>
      <translation>Quite el filtro de {name}, para que se use entera.</translation>
    </message>
    <message>
      <source>Takes clips out of a record, with what they showed. The videos are not touched, and your decisions are kept: they hold again if the clips are added again.</source>
      <translation>Quita vídeos de un registro, con lo que mostraron. Los archivos de vídeo no se tocan y sus decisiones se conservan: vuelven a valer si los vídeos se añaden de nuevo.</translation>
    </message>
    <message>
      <source>Takes in the edits that were made to a record's cracks and blocks in QField or another program, and rates those blocks again. It can also replace the roads.</source>
      <translation>Incorpora los cambios hechos en las grietas y cuadras de un registro con QField u otro programa, y vuelve a calificar esas cuadras. También puede sustituir las vías.</translation>
    </message>
    <message>
      <source>Task</source>
      <translation>Tarea</translation>
    </message>
    <message>
      <source>That defect is no longer in the record.</source>
      <translation>Ese defecto ya no está en el registro.</translation>
    </message>
    <message>
      <source>That drive was removed or surveyed again. Choose the record anew.</source>
      <translation>Ese recorrido se quitó o se inspeccionó de nuevo. Vuelva a elegir el registro.</translation>
    </message>
    <message>
      <source>That folder already has a boxes.csv. Choose a new folder.</source>
      <translation>Esa carpeta ya tiene un boxes.csv. Elija una carpeta nueva.</translation>
    </message>
    <message>
      <source>That gives {gain:.0f}% more benefit than treating the worst roads first.</source>
      <translation>Eso da un {gain:.0f}% más de beneficio que tratar primero las peores vías.</translation>
    </message>
    <message>
      <source>That is every block of the town. Select those that were treated, and tick Selected features only.</source>
      <translation>Esas son todas las cuadras del municipio. Seleccione las tratadas y marque Objetos seleccionados solamente.</translation>
    </message>
    <message>
      <source>That is no sure gain, so nothing was changed.</source>
      <translation>No es una mejora segura, así que no se cambió nada.</translation>
    </message>
    <message>
      <source>That is too far away to place. Scrub until it is near the car.</source>
      <translation>Está demasiado lejos para situarlo. Mueva el vídeo hasta que quede cerca del coche.</translation>
    </message>
    <message>
      <source>That makes over {limit:,} segments. Select fewer roads, or use longer segments.</source>
      <translation>Así salen más de {limit:,} tramos. Seleccione menos vías o use tramos más largos.</translation>
    </message>
    <message>
      <source>That makes {count:,} stops, and a list holds {limit:,}. Select some blocks, give the programme, or list potholes only.</source>
      <translation>Son {count:,} paradas, y una lista admite {limit:,}. Seleccione algunas cuadras, indique el programa o liste solo los baches.</translation>
    </message>
    <message>
      <source>That of the programme.</source>
      <translation>La del programa.</translation>
    </message>
    <message>
      <source>That stroke is too short. Draw along a crack, or round an area.</source>
      <translation>Ese trazo es demasiado corto. Dibuje a lo largo de una grieta, o alrededor de un área.</translation>
    </message>
    <message>
      <source>The CRS of the layer {layer} is missing or wrong. Set it in the layer's properties.</source>
      <translation>El SRC de la capa {layer} falta o es incorrecto. Indíquelo en las propiedades de la capa.</translation>
    </message>
    <message>
      <source>The FIT file is damaged. Export the track again.</source>
      <translation>El archivo FIT está dañado. Exporte la traza de nuevo.</translation>
    </message>
    <message>
      <source>The GeoPackage of your roads, drives and decisions.</source>
      <translation>El GeoPackage de sus vías, recorridos y decisiones.</translation>
    </message>
    <message>
      <source>The NMEA log has no date (GGA only). Set the logger to write RMC sentences.</source>
      <translation>El registro NMEA no tiene fecha (solo GGA). Configure el registrador para que escriba sentencias RMC.</translation>
    </message>
    <message>
      <source>The PCI is an estimate from cracks, potholes and patches, using the ASTM D6433 curves for asphalt. Rutting, ravelling and other faults are not seen, so a full survey may rate lower. A defect whose severity cannot be seen is rated as medium.</source>
      <translation>El PCI es una estimación basada en grietas, baches y parches, con las curvas de ASTM D6433 para asfalto. No se ven roderas, pérdida de áridos ni otros daños, así que una inspección completa puede dar una nota menor. Un defecto cuya severidad no se aprecia se califica como de severidad media.</translation>
    </message>
    <message>
      <source>The PCI is not used: after pothole filling, the defects that are left rate a road.</source>
      <translation>El PCI no se usa: tras un bacheo, la vía se califica por los defectos que quedan.</translation>
    </message>
    <message>
      <source>The YOLO data.yaml is not valid YAML. Correct it.</source>
      <translation>El data.yaml de YOLO no es YAML válido. Corríjalo.</translation>
    </message>
    <message>
      <source>The analysed road, with what was found outlined.</source>
      <translation>La calzada analizada, con lo hallado enmarcado.</translation>
    </message>
    <message>
      <source>The bonnet hides the nearest road. Mount the camera higher, or outside.</source>
      <translation>El capó tapa la calzada más cercana. Monte la cámara más alta o en el exterior.</translation>
    </message>
    <message>
      <source>The budget and the weights must be numbers, zero or more.</source>
      <translation>El presupuesto y los pesos deben ser números iguales o mayores que cero.</translation>
    </message>
    <message>
      <source>The budget cannot pay for all that is forced in: {names} did not fit. Raise it, or force less in.</source>
      <translation>El presupuesto no cubre todo lo impuesto: no cabe {names}. Auméntelo o imponga menos calles.</translation>
    </message>
    <message>
      <source>The budget is {budget}.</source>
      <translation>El presupuesto es de {budget}.</translation>
    </message>
    <message>
      <source>The budget that reaches it by the last year is found. Blank is today's.</source>
      <translation>Se halla el presupuesto que lo alcanza en el último año. En blanco, el actual.</translation>
    </message>
    <message>
      <source>The camera is low. Mount it at least 1.2 m above the road.</source>
      <translation>La cámara está baja. Móntela al menos a 1,2 m de la calzada.</translation>
    </message>
    <message>
      <source>The camera is nearly level. Tilt it down by 15 to 30 degrees.</source>
      <translation>La cámara está casi horizontal. Inclínela entre 15 y 30 grados hacia abajo.</translation>
    </message>
    <message>
      <source>The camera leans sideways. Level it.</source>
      <translation>La cámara está ladeada. Nivélela.</translation>
    </message>
    <message>
      <source>The camera points steeply down. Raise it to about 25 degrees.</source>
      <translation>La cámara apunta muy abajo. Súbala hasta unos 25 grados.</translation>
    </message>
    <message>
      <source>The camera points to one side. Aim it along the road.</source>
      <translation>La cámara apunta a un lado. Oriéntela a lo largo de la vía.</translation>
    </message>
    <message>
      <source>The camera's GPS never had a good fix. Give a track from a phone or a logger.</source>
      <translation>El GPS de la cámara nunca tuvo una buena posición. Indique una traza de un teléfono o un registrador.</translation>
    </message>
    <message>
      <source>The camera's original MP4, MOV, AVI, MKV, WebM or TS file.</source>
      <translation>El archivo MP4, MOV, AVI, MKV, WebM o TS original de la cámara.</translation>
    </message>
    <message>
      <source>The cluster has no workers. Start some and run again to resume.</source>
      <translation>El clúster no tiene nodos de trabajo. Inicie alguno y vuelva a ejecutar para reanudar.</translation>
    </message>
    <message>
      <source>The column "{name}" counts from a start or a date that the file does not give. Add a first line such as "Start time: 2026-03-04T15:06:07Z".</source>
      <translation>La columna "{name}" cuenta desde un inicio o una fecha que el archivo no indica. Añada una primera línea como "Inicio: 2026-03-04T15:06:07Z".</translation>
    </message>
    <message>
      <source>The costs come from the town's table of unit prices. They are not quotations.</source>
      <translation>Los costes proceden de la tabla de precios unitarios del municipio. No son ofertas.</translation>
    </message>
    <message>
      <source>The costs use PaveTrace's example prices in US dollars, not this town's. Do not budget from them.</source>
      <translation>Los costes usan los precios de ejemplo de PaveTrace en dólares estadounidenses, no los de este municipio. No presupueste con ellos.</translation>
    </message>
    <message>
      <source>The costs use example prices in US dollars. Give your own table.</source>
      <translation>Los costes usan precios de ejemplo en dólares estadounidenses. Indique su propia tabla.</translation>
    </message>
    <message>
      <source>The coverage has no lines. Give the coverage layer of a survey.</source>
      <translation>La cobertura no tiene líneas. Indique la capa de cobertura de una inspección.</translation>
    </message>
    <message>
      <source>The coverage of the same drives.</source>
      <translation>La cobertura de los mismos recorridos.</translation>
    </message>
    <message>
      <source>The cracks layer is read-only. Save a copy of it as a GeoPackage.</source>
      <translation>La capa de grietas es de solo lectura. Guarde una copia como GeoPackage.</translation>
    </message>
    <message>
      <source>The cracks merged across passes, with road, chainage, side and direction.</source>
      <translation>Las grietas unidas entre pasadas, con vía, distancia al origen, lado y sentido.</translation>
    </message>
    <message>
      <source>The cracks of each drive.</source>
      <translation>Las grietas de cada recorrido.</translation>
    </message>
    <message>
      <source>The cracks of {name} were not given, so its road is not rated. Add that survey's cracks layer.</source>
      <translation>No se han indicado las grietas de {name}, así que su vía no se califica. Añada la capa de grietas de esa inspección.</translation>
    </message>
    <message>
      <source>The cracks of {name} were not given. Add that survey's cracks layer.</source>
      <translation>No se han indicado las grietas de {name}. Añada la capa de grietas de esa inspección.</translation>
    </message>
    <message>
      <source>The cracks output holds reviewed cracks from another video. Choose a new output file.</source>
      <translation>La salida de grietas contiene grietas revisadas de otro vídeo. Elija un archivo de salida nuevo.</translation>
    </message>
    <message>
      <source>The date {date} is ambiguous. Write dates as year-month-day, such as 2026-03-04, or call the column "date yymmdd" or "date ddmmyy".</source>
      <translation>La fecha {date} es ambigua. Escriba las fechas como año-mes-día, por ejemplo 2026-03-04, o llame a la columna "date yymmdd" o "date ddmmyy".</translation>
    </message>
    <message>
      <source>The date {date} is ambiguous: the day or the month could come first. Write dates as year-month-day, such as 2026-03-04.</source>
      <translation>La fecha {date} es ambigua: podría ir primero el día o el mes. Escriba las fechas como año-mes-día, por ejemplo 2026-03-04.</translation>
    </message>
    <message>
      <source>The depot. Blank starts at one end of the town.</source>
      <translation>El almacén. En blanco, se empieza por un extremo del municipio.</translation>
    </message>
    <message>
      <source>The drive does not follow any of the roads. Check the roads layer's CRS.</source>
      <translation>El recorrido no sigue ninguna de las vías. Compruebe el SRC de la capa de vías.</translation>
    </message>
    <message>
      <source>The driven lanes from straight above, 1 cm a pixel. Save it as .gpkg or .tif.</source>
      <translation>Los carriles recorridos vistos desde arriba, a 1 cm por píxel. Guárdelo como .gpkg o .tif.</translation>
    </message>
    <message>
      <source>The drives are over {km:.0f} km apart, too far for one mosaic.</source>
      <translation>Los recorridos distan más de {km:.0f} km, demasiado para un solo mosaico.</translation>
    </message>
    <message>
      <source>The earlier survey is dated after the later one. Swap the two layers.</source>
      <translation>La inspección anterior tiene fecha más reciente que la posterior. Intercambie las dos capas.</translation>
    </message>
    <message>
      <source>The field {field} does not hold road widths: {values}. Choose another.</source>
      <translation>El campo {field} no contiene anchos de vía: {values}. Elija otro.</translation>
    </message>
    <message>
      <source>The field {field} has too many values to be a class of road: {values}. Choose another.</source>
      <translation>El campo {field} tiene demasiados valores para ser una clase de vía: {values}. Elija otro.</translation>
    </message>
    <message>
      <source>The field {field} must say yes or no, but has: {values}. If it names surfaces, give it as the surface field (SURFACE_FIELD).</source>
      <translation>El campo {field} debe decir sí o no, pero tiene: {values}. Si nombra superficies, indíquelo como campo de superficie (SURFACE_FIELD).</translation>
    </message>
    <message>
      <source>The file has no positions. Record the drive with GPS switched on.</source>
      <translation>El archivo no tiene posiciones. Grabe el recorrido con el GPS activado.</translation>
    </message>
    <message>
      <source>The file is damaged or truncated XML ({detail}). Export the track again.</source>
      <translation>El archivo es un XML dañado o truncado ({detail}). Exporte la traza de nuevo.</translation>
    </message>
    <message>
      <source>The file is gone.</source>
      <translation>El archivo ha desaparecido.</translation>
    </message>
    <message>
      <source>The filmed part of the track</source>
      <translation>La parte grabada de la traza</translation>
    </message>
    <message>
      <source>The findings have the detector's own scores again.</source>
      <translation>Los hallazgos vuelven a tener las puntuaciones del detector.</translation>
    </message>
    <message>
      <source>The folder has over {limit:,} images. Split it.</source>
      <translation>La carpeta tiene más de {limit:,} imágenes. Divídala.</translation>
    </message>
    <message>
      <source>The folder lacks a wheel. Fetch them with: {command}</source>
      <translation>A la carpeta le falta un paquete. Descárguelos con: {command}</translation>
    </message>
    <message>
      <source>The footage does not bear out the camera settings that were given. They are used, but check them, or leave them blank.</source>
      <translation>Las imágenes no confirman los ajustes de cámara indicados. Se usan, pero compruébelos o déjelos en blanco.</translation>
    </message>
    <message>
      <source>The forecast or the scenarios are not those of this programme. Give the layers of one run, with no filter on them.</source>
      <translation>La previsión o los escenarios no son los de este programa. Indique las capas de una misma ejecución, sin filtros.</translation>
    </message>
    <message>
      <source>The funded jobs, with their years.</source>
      <translation>Las obras financiadas, con sus años.</translation>
    </message>
    <message>
      <source>The jobs fill only some of the potholes of {names}, so all of those stay open. Tick the filled ones off on a work list.</source>
      <translation>Las obras solo rellenan algunos baches de {names}, así que todos siguen abiertos. Marque los rellenados en una lista de trabajo.</translation>
    </message>
    <message>
      <source>The jobs that were not chosen, with the reasons.</source>
      <translation>Las obras no elegidas, con los motivos.</translation>
    </message>
    <message>
      <source>The labels of {name} could be for images in several folders. Give the folder with the name, or rename the images.</source>
      <translation>Las etiquetas de {name} podrían ser de imágenes de varias carpetas. Indique la carpeta junto al nombre o cambie el nombre de las imágenes.</translation>
    </message>
    <message>
      <source>The later segments with their change.</source>
      <translation>Los tramos posteriores con su cambio.</translation>
    </message>
    <message>
      <source>The layer {layer} has a value of the wrong type ({detail}). Correct it.</source>
      <translation>La capa {layer} tiene un valor de tipo incorrecto ({detail}). Corríjalo.</translation>
    </message>
    <message>
      <source>The layer {layer} has no road lines. Choose the layer of centre lines.</source>
      <translation>La capa {layer} no tiene líneas de vía. Elija la capa de ejes.</translation>
    </message>
    <message>
      <source>The layer {layer} lacks the fields {names}. Check that it is the right layer.</source>
      <translation>A la capa {layer} le faltan los campos {names}. Compruebe que es la capa correcta.</translation>
    </message>
    <message>
      <source>The layer {name} has unsaved edits. Save or discard them first.</source>
      <translation>La capa {name} tiene cambios sin guardar. Guárdelos o descártelos primero.</translation>
    </message>
    <message>
      <source>The layer {name} is being edited, and this run would replace its file. Save the edits and turn editing off, or choose another file.</source>
      <translation>La capa {name} se está editando y esta ejecución reemplazaría su archivo. Guarde los cambios y desactive la edición, o elija otro archivo.</translation>
    </message>
    <message>
      <source>The layer {name} is of another record. Clear it, or the record.</source>
      <translation>La capa {name} es de otro registro. Quítela, o quite el registro.</translation>
    </message>
    <message>
      <source>The libraries could not be installed, and nothing was changed. {advice}

{detail}</source>
      <translation>No se pudieron instalar las bibliotecas y no se cambió nada. {advice}

{detail}</translation>
    </message>
    <message>
      <source>The list in {folder} has ticks that are not in the record yet. Run Record finished work on it first, or choose another folder.</source>
      <translation>La lista de {folder} tiene marcas que aún no están en el registro. Ejecute antes Registrar obras terminadas con ella, o elija otra carpeta.</translation>
    </message>
    <message>
      <source>The map needs an internet connection. The search works without one.</source>
      <translation>El mapa necesita conexión a internet. La búsqueda funciona sin ella.</translation>
    </message>
    <message>
      <source>The mean PCI goes from {start:.1f} to {end:.1f} by the end of {year}, against {worst:.1f} with the worst roads first and {none:.1f} with no work. No programme within these budgets has over {gap:.2f}% more benefit.</source>
      <translation>El PCI medio pasa de {start:.1f} a {end:.1f} al final de {year}, frente a {worst:.1f} tratando primero las peores vías y {none:.1f} sin obras. Ningún programa con estos presupuestos supera su beneficio en más del {gap:.2f}%.</translation>
    </message>
    <message>
      <source>The model is not a PaveTrace network. Leave the model blank to use ours.</source>
      <translation>El modelo no es una red de PaveTrace. Deje el modelo en blanco para usar el incluido.</translation>
    </message>
    <message>
      <source>The model was trained on {count} of these {total} images, so these scores flatter it. Evaluate on images from other roads.</source>
      <translation>El modelo se entrenó con {count} de estas {total} imágenes, así que estos resultados lo favorecen. Evalúelo con imágenes de otras vías.</translation>
    </message>
    <message>
      <source>The mosaic is a GeoPackage or a GeoTIFF. End its name in .gpkg or .tif.</source>
      <translation>El mosaico es un GeoPackage o un GeoTIFF. Termine su nombre en .gpkg o .tif.</translation>
    </message>
    <message>
      <source>The mosaic is blank: no road was seen well, or none was kept.</source>
      <translation>El mosaico está vacío: no se vio bien ninguna vía, o no se guardó ninguna.</translation>
    </message>
    <message>
      <source>The motion in the video does not match the track, so the camera could not be measured and cracks may be misplaced. Check that both are from the same drive, and check the video start.</source>
      <translation>El movimiento del vídeo no coincide con la traza, así que no se ha podido medir la cámara y las grietas pueden quedar mal situadas. Compruebe que ambos son del mismo recorrido y revise el inicio del vídeo.</translation>
    </message>
    <message>
      <source>The mounting looks good.</source>
      <translation>El montaje parece correcto.</translation>
    </message>
    <message>
      <source>The outline of each pattern, patch and pothole.</source>
      <translation>El contorno de cada zona agrietada, parche y bache.</translation>
    </message>
    <message>
      <source>The path driven, and where the road was really seen.</source>
      <translation>El camino recorrido y dónde se vio realmente la calzada.</translation>
    </message>
    <message>
      <source>The picture is mirrored, and is turned back.</source>
      <translation>La imagen está reflejada y se corrige.</translation>
    </message>
    <message>
      <source>The picture is upside down, and is turned over.</source>
      <translation>La imagen está cabeza abajo y se le da la vuelta.</translation>
    </message>
    <message>
      <source>The picture stood still while the car moved. Use a faster memory card.</source>
      <translation>La imagen se quedó quieta mientras el coche avanzaba. Use una tarjeta de memoria más rápida.</translation>
    </message>
    <message>
      <source>The picture {path} is missing or damaged. Keep the pictures folder beside the record, or add that drive again with RESURVEY.</source>
      <translation>La imagen {path} falta o está dañada. Mantenga la carpeta de imágenes junto al registro, o añada de nuevo ese recorrido con RESURVEY.</translation>
    </message>
    <message>
      <source>The programme for {years} spends {spent} of a budget of {budget}.</source>
      <translation>El programa de {years} gasta {spent} de un presupuesto de {budget}.</translation>
    </message>
    <message>
      <source>The programme has no jobs in {year:.0f}. Choose another year.</source>
      <translation>El programa no tiene obras en {year:.0f}. Elija otro año.</translation>
    </message>
    <message>
      <source>The programme is not for the same roads: it covers {length}, rated at a mean PCI of {pci}, and the figures that follow are for those alone.</source>
      <translation>El programa no es de las mismas vías: abarca {length}, con un PCI medio de {pci}, y las cifras siguientes son solo de esas.</translation>
    </message>
    <message>
      <source>The programme was made from other ratings, of mean {pci}.</source>
      <translation>El programa se hizo con otras calificaciones, de media {pci}.</translation>
    </message>
    <message>
      <source>The programme's length.</source>
      <translation>La duración del programa.</translation>
    </message>
    <message>
      <source>The programme's year</source>
      <translation>Año del programa</translation>
    </message>
    <message>
      <source>The quick network finds less. LBP and the hierarchy are published methods, for comparison.</source>
      <translation>La red rápida encuentra menos. LBP y la jerarquía son métodos publicados, para comparar.</translation>
    </message>
    <message>
      <source>The ratings are estimates, and plans may change.</source>
      <translation>Las calificaciones son estimaciones, y los planes pueden cambiar.</translation>
    </message>
    <message>
      <source>The ratings are updated. Save edits to keep them.</source>
      <translation>Las calificaciones están actualizadas. Guarde los cambios para conservarlas.</translation>
    </message>
    <message>
      <source>The ratings of {length} were set by an engineer, imported or reset by finished work, not estimated from video.</source>
      <translation>Las calificaciones de {length} las fijó un ingeniero, se importaron o proceden de obras terminadas; no se estimaron del vídeo.</translation>
    </message>
    <message>
      <source>The record already has this work on {names}, and keeps it as it is. To correct it, first delete its rows from the ratings table.</source>
      <translation>El registro ya tiene esta obra en {names} y la deja como está. Para corregirla, borre antes sus filas de la tabla ratings.</translation>
    </message>
    <message>
      <source>The record gained {clips} clips and {reviews} reviews.</source>
      <translation>El registro ha ganado {clips} vídeos y {reviews} revisiones.</translation>
    </message>
    <message>
      <source>The record is saved, but its mosaic is unfinished. Update the record to finish it.</source>
      <translation>El registro está guardado, pero su mosaico está sin terminar. Actualice el registro para terminarlo.</translation>
    </message>
    <message>
      <source>The record is saved, but {path} could not be brought up to date ({reason}). If it is damaged, delete it and update the record.</source>
      <translation>El registro está guardado, pero no se pudo actualizar {path} ({reason}). Si está dañado, bórrelo y actualice el registro.</translation>
    </message>
    <message>
      <source>The record {name} could not be read or written ({reason}), and is unchanged. Check that it is a PaveTrace record, that no other program is writing to it, and that the disk has room.</source>
      <translation>No se ha podido leer o escribir el registro {name} ({reason}), que queda sin cambios. Compruebe que es un registro de PaveTrace, que ningún otro programa escribe en él y que hay espacio en el disco.</translation>
    </message>
    <message>
      <source>The record's roads are replaced by the ones given.</source>
      <translation>Las vías del registro se sustituyen por las indicadas.</translation>
    </message>
    <message>
      <source>The recording is over {limit} hours long. Split it.</source>
      <translation>La grabación dura más de {limit} horas. Divídala.</translation>
    </message>
    <message>
      <source>The report's tables in full.</source>
      <translation>Las tablas completas del informe.</translation>
    </message>
    <message>
      <source>The road at {time:.1f} s of the video.</source>
      <translation>La vía en el segundo {time:.1f} del vídeo.</translation>
    </message>
    <message>
      <source>The road condition layer is read-only. Run Rate roads instead.</source>
      <translation>La capa de estado del firme es de solo lectura. Ejecute Calificar vías.</translation>
    </message>
    <message>
      <source>The road condition layer of the earlier survey.</source>
      <translation>La capa de estado del firme de la inspección anterior.</translation>
    </message>
    <message>
      <source>The road condition layer of the later survey.</source>
      <translation>La capa de estado del firme de la inspección posterior.</translation>
    </message>
    <message>
      <source>The roads have worn since they were rated at {rated}: the forecast puts them at {start} before the work of {year}, and takes that for today's PCI.</source>
      <translation>Las vías se han desgastado desde que se calificaron con {rated}: la previsión las sitúa en {start} antes de las obras de {year}, y lo toma como el PCI actual.</translation>
    </message>
    <message>
      <source>The roads or the coverage have changed since this rating. Run Rate roads instead.</source>
      <translation>Las vías o la cobertura han cambiado desde esta calificación. Ejecute Calificar vías.</translation>
    </message>
    <message>
      <source>The roads {name} are not there. Load them, and try again.</source>
      <translation>No se encuentran las vías {name}. Cárguelas e inténtelo de nuevo.</translation>
    </message>
    <message>
      <source>The roads' mean condition index (PCI) is {pci} out of 100. Good is above 70; poor is 55 or below. Of the {rated} rated, {good:.0%} is good, {fair:.0%} fair and {poor:.0%} poor.</source>
      <translation>El índice medio de estado de las vías (PCI) es {pci} sobre 100. Bueno es más de 70; malo, 55 o menos. De los {rated} calificados, el {good:.0%} está en estado bueno, el {fair:.0%} regular y el {poor:.0%} malo.</translation>
    </message>
    <message>
      <source>The same survey's, to place the other defects in a crop. A record has its own.</source>
      <translation>La de la misma inspección, para situar los demás defectos en un recorte. Un registro tiene la suya.</translation>
    </message>
    <message>
      <source>The scenarios side by side, as a page to open in a browser.</source>
      <translation>Los escenarios comparados, en una página para abrir en un navegador.</translation>
    </message>
    <message>
      <source>The segments with treatment, cost, priority and funding.</source>
      <translation>Los tramos con tratamiento, coste, prioridad y financiación.</translation>
    </message>
    <message>
      <source>The squares are one metre. The lines should run along the road, and a lane should be about 3.5 squares wide. The yellow outline is the area analysed.</source>
      <translation>Los cuadros miden un metro. Las líneas deben seguir la vía y un carril debe ocupar unos 3,5 cuadros. El contorno amarillo es la zona analizada.</translation>
    </message>
    <message>
      <source>The table has different ratings for {name}. Give one row for each block_id or road_id.</source>
      <translation>La tabla tiene calificaciones distintas para {name}. Dé una fila por cada block_id o road_id.</translation>
    </message>
    <message>
      <source>The table has no ratings. Check the PCI field.</source>
      <translation>La tabla no tiene calificaciones. Compruebe el campo de PCI.</translation>
    </message>
    <message>
      <source>The table has no treatment for its class and surface.</source>
      <translation>La tabla no tiene tratamiento para su clase y su superficie.</translation>
    </message>
    <message>
      <source>The table has no treatment for the class and surface of {length} of road ({names}), so it is in neither the jobs nor the backlog. Add rows for it.</source>
      <translation>La tabla no tiene tratamiento para la clase y el pavimento de {length} de vía ({names}), que no figuran en las obras ni en lo pendiente. Añada filas para ellos.</translation>
    </message>
    <message>
      <source>The table needs two columns, headed {names}. Check their names.</source>
      <translation>La tabla necesita dos columnas, tituladas {names}. Compruebe sus nombres.</translation>
    </message>
    <message>
      <source>The time of the first frame, such as 2026-03-04T15:06:07Z; UTC unless a zone is given. Leave this and the offset blank to have it estimated.</source>
      <translation>La hora del primer fotograma, como 2026-03-04T15:06:07Z; UTC si no se indica zona. Deje esto y el desfase en blanco para que se estime.</translation>
    </message>
    <message>
      <source>The time {time} is ambiguous. Write times like 04:12:05, or call the column "time hhmmss" or "time seconds".</source>
      <translation>La hora {time} es ambigua. Escriba las horas como 04:12:05, o llame a la columna "time hhmmss" o "time seconds".</translation>
    </message>
    <message>
      <source>The track covers only {share:.0%} of the video; the rest is left out.</source>
      <translation>La traza solo cubre el {share:.0%} del vídeo; el resto se omite.</translation>
    </message>
    <message>
      <source>The track does not move. Check that it is the drive's track.</source>
      <translation>La traza no se mueve. Compruebe que es la del recorrido.</translation>
    </message>
    <message>
      <source>The track has a GPS fix only every {interval:.0f} s, too seldom to tell where the car was. It needs one at least every {limit} s. Export the full track, or set the logger to once a second and drive again.</source>
      <translation>La traza solo tiene una posición GPS cada {interval:.0f} s, muy pocas para saber dónde estaba el coche. Necesita al menos una cada {limit} s. Exporte la traza completa, o ajuste el registrador a una por segundo y repita el recorrido.</translation>
    </message>
    <message>
      <source>The track has fewer than two GPS fixes. Record the drive again.</source>
      <translation>La traza tiene menos de dos posiciones GPS. Grabe el recorrido de nuevo.</translation>
    </message>
    <message>
      <source>The track has no timestamps. Use the recorded track, not a planned route.</source>
      <translation>La traza no tiene marcas de tiempo. Use la traza grabada, no una ruta planificada.</translation>
    </message>
    <message>
      <source>The track is over {limit} MB. Export one day at a time.</source>
      <translation>La traza ocupa más de {limit} MB. Exporte los días de uno en uno.</translation>
    </message>
    <message>
      <source>The track's positions are not latitude and longitude in decimal degrees. Export it in WGS 84, or as GPX.</source>
      <translation>Las posiciones de la traza no son latitud y longitud en grados decimales. Expórtela en WGS 84 o como GPX.</translation>
    </message>
    <message>
      <source>The track's timestamps do not advance. Export it again from the logger.</source>
      <translation>Las marcas de tiempo de la traza no avanzan. Expórtela de nuevo desde el registrador.</translation>
    </message>
    <message>
      <source>The treatments table has no cost_per_pothole for some roads, so a pothole is priced as a square metre of {treatment}. Add a row with your own price.</source>
      <translation>La tabla de tratamientos no tiene cost_per_pothole para algunas vías, así que cada bache se valora como un metro cuadrado de {treatment}. Añada una fila con su propio precio.</translation>
    </message>
    <message>
      <source>The treatments table names classes of road. Choose the class field (CLASS_FIELD).</source>
      <translation>La tabla de tratamientos nombra clases de vía. Elija el campo de clase (CLASS_FIELD).</translation>
    </message>
    <message>
      <source>The treatments table needs the columns {columns}, and at least one row. Start from a copy of {path}.</source>
      <translation>La tabla de tratamientos necesita las columnas {columns} y al menos una fila. Parta de una copia de {path}.</translation>
    </message>
    <message>
      <source>The treatments table's column {names} is not understood, or is there twice. Head it as one of these, or remove it: {known}.</source>
      <translation>La columna {names} de la tabla de tratamientos no se entiende o está repetida. Póngale uno de estos nombres o quítela: {known}.</translation>
    </message>
    <message>
      <source>The video ({video_start} to {video_end}) and the track ({track_start} to {track_end}) do not overlap, or the track has a gap there. Check that both are from the same drive. If the camera's clock was wrong, set the video start (VIDEO_START) to the true time of the first frame.</source>
      <translation>El vídeo (de {video_start} a {video_end}) y la traza (de {track_start} a {track_end}) no coinciden en el tiempo, o la traza tiene ahí un hueco. Compruebe que son del mismo recorrido. Si el reloj de la cámara estaba mal, indique como inicio del vídeo (VIDEO_START) la hora real del primer fotograma.</translation>
    </message>
    <message>
      <source>The video and the track are swapped. Give each in its own field.</source>
      <translation>El vídeo y la traza están intercambiados. Ponga cada uno en su campo.</translation>
    </message>
    <message>
      <source>The video has no date to add the time offset to. Set the video start (VIDEO_START).</source>
      <translation>El vídeo no tiene fecha a la que sumar el desfase. Indique el inicio del vídeo (VIDEO_START).</translation>
    </message>
    <message>
      <source>The video holds no GPS fix. Give a track from a phone or a logger as well.</source>
      <translation>El vídeo no contiene ninguna posición GPS. Indique además una traza de un teléfono o un registrador.</translation>
    </message>
    <message>
      <source>The video is dated {dated}, but the track is from another day, so they do not overlap. Choose that day's track. If the camera's date was wrong, set the video start (VIDEO_START) to {start}, where the motion fits this track.</source>
      <translation>El vídeo tiene fecha {dated}, pero la traza es de otro día, así que no coinciden. Elija la traza de ese día. Si la fecha de la cámara estaba mal, indique como inicio del vídeo (VIDEO_START) {start}, donde el movimiento encaja con esta traza.</translation>
    </message>
    <message>
      <source>The video is not where it was. Click here to say where it is.</source>
      <translation>El vídeo no está donde estaba. Haga clic aquí para indicar dónde está.</translation>
    </message>
    <message>
      <source>The video is time-lapse or slow motion. Record in the normal video mode.</source>
      <translation>El vídeo es a cámara rápida o lenta. Grabe en el modo de vídeo normal.</translation>
    </message>
    <message>
      <source>The video is upright. Turn the phone on its side.</source>
      <translation>El vídeo es vertical. Ponga el teléfono en horizontal.</translation>
    </message>
    <message>
      <source>The video {path} is not there.</source>
      <translation>No se encuentra el vídeo {path}.</translation>
    </message>
    <message>
      <source>The video's own date is missing or does not fit the track, and its motion does not show where in the track it begins. Check that both are from the same drive, then set the video start (VIDEO_START) to the time of the first frame. The track runs from {start} to {end}.</source>
      <translation>La fecha del vídeo falta o no encaja con la traza, y su movimiento no indica en qué punto de la traza empieza. Compruebe que son del mismo recorrido e indique como inicio del vídeo (VIDEO_START) la hora del primer fotograma. La traza va de {start} a {end}.</translation>
    </message>
    <message>
      <source>The video's own date is {error:+.1f} s from that start.</source>
      <translation>La fecha del propio vídeo difiere {error:+.1f} s de ese inicio.</translation>
    </message>
    <message>
      <source>The widths in {field} are about {width:g}, so they are read as feet.</source>
      <translation>Los anchos de {field} rondan {width:g}, así que se leen en pies.</translation>
    </message>
    <message>
      <source>The widths in {field} are about {width:g}, which could be metres or feet. Set the width unit (WIDTH_UNIT).</source>
      <translation>Los anchos de {field} rondan {width:g}, que podrían ser metros o pies. Indique la unidad de ancho (WIDTH_UNIT).</translation>
    </message>
    <message>
      <source>There are no JPEG, PNG, WebP, BMP or TIFF images in {folder}.</source>
      <translation>No hay imágenes JPEG, PNG, WebP, BMP ni TIFF en {folder}.</translation>
    </message>
    <message>
      <source>There are no potholes or cracks to mend.</source>
      <translation>No hay baches ni fisuras que reparar.</translation>
    </message>
    <message>
      <source>There are no segments to report on. Give a road condition layer.</source>
      <translation>No hay tramos de los que informar. Indique una capa de estado del firme.</translation>
    </message>
    <message>
      <source>There are so many choices that each block is given {count} jobs at most.</source>
      <translation>Hay tantas opciones que cada cuadra recibe como máximo {count} obras.</translation>
    </message>
    <message>
      <source>There are too few examples. Give at least {count} images with a class of crack and {count} without it; a hundred of each is better.</source>
      <translation>Hay muy pocos ejemplos. Aporte al menos {count} imágenes con una clase de grieta y {count} sin ella; es mejor un centenar de cada.</translation>
    </message>
    <message>
      <source>There is too little to learn from. Decide on at least {count} findings of a network detector, along several streets, with some rejected among them.</source>
      <translation>Hay muy poco de lo que aprender. Decida sobre al menos {count} hallazgos de un detector de red neuronal, en varias calles y con algunos rechazados entre ellos.</translation>
    </message>
    <message>
      <source>These are no road widths, and are left out: {values}</source>
      <translation>Estos valores no son anchos de vía y se omiten: {values}</translation>
    </message>
    <message>
      <source>These are the first {shown} of {total}; the spreadsheet has all.</source>
      <translation>Se muestran {shown} de {total}; la hoja de cálculo lo contiene todo.</translation>
    </message>
    <message>
      <source>These clips are one recording: {names}</source>
      <translation>Estos clips son una sola grabación: {names}</translation>
    </message>
    <message>
      <source>These columns of the treatments table are not used: {names}</source>
      <translation>Estas columnas de la tabla de tratamientos no se usan: {names}</translation>
    </message>
    <message>
      <source>These folders have no labels and are left out: {names}. Call a folder "none" if it shows sound road.</source>
      <translation>Estas carpetas no tienen etiquetas y se omiten: {names}. Llame "none" a una carpeta si muestra pavimento sano.</translation>
    </message>
    <message>
      <source>These jobs lie on no block of this record: {names}. Give jobs that were planned from its roads.</source>
      <translation>Estas obras no están en ninguna cuadra de este registro: {names}. Indique obras planificadas con sus vías.</translation>
    </message>
    <message>
      <source>These labels match no image: {names}. If theirs is here under another name, it would pass for sound road. Correct the names, or remove the labels.</source>
      <translation>Estas etiquetas no corresponden a ninguna imagen: {names}. Si la suya está aquí con otro nombre, pasaría por pavimento sano. Corrija los nombres o quite las etiquetas.</translation>
    </message>
    <message>
      <source>These roads have no width_m, and are priced as {width} wide: {names}</source>
      <translation>Estas vías no tienen width_m y se valoran con {width} de ancho: {names}</translation>
    </message>
    <message>
      <source>These surfaces are not asphalt, and are not rated: {values}</source>
      <translation>Estas superficies no son asfalto y no se califican: {values}</translation>
    </message>
    <message>
      <source>They were fetched, but do not load in this QGIS. Install a newer QGIS.</source>
      <translation>Se descargaron, pero no se cargan en este QGIS. Instale un QGIS más reciente.</translation>
    </message>
    <message>
      <source>Thin cracks will not show: a pixel covers {size:.0f} mm at best. Film at 1080p or more, tilted down.</source>
      <translation>Las grietas finas no se verán: un píxel abarca como mínimo {size:.0f} mm. Grabe a 1080p o más, con la cámara inclinada hacia abajo.</translation>
    </message>
    <message>
      <source>This QGIS comes with {name} {version}, and PaveTrace needs {needed}. Replacing that could break QGIS, so install a newer QGIS, or the one from conda-forge.</source>
      <translation>Este QGIS trae {name} {version}, y PaveTrace necesita {needed}. Sustituirlo podría estropear QGIS, así que instale un QGIS más reciente, o el de conda-forge.</translation>
    </message>
    <message>
      <source>This dashcam stores its positions in a form that PaveTrace cannot read. Export the track as GPX with the maker's player.</source>
      <translation>Esta cámara de salpicadero guarda sus posiciones de una forma que PaveTrace no puede leer. Exporte la traza como GPX con el reproductor del fabricante.</translation>
    </message>
    <message>
      <source>This defect is from no video. Click a road to see it.</source>
      <translation>Este defecto no procede de ningún vídeo. Haga clic en una vía para verla.</translation>
    </message>
    <message>
      <source>This format is read only in QGIS, or with GDAL. Save the track as GPX or CSV.</source>
      <translation>Este formato solo se lee en QGIS o con GDAL. Guarde la traza como GPX o CSV.</translation>
    </message>
    <message>
      <source>This is not a GPS track that PaveTrace can read. Use GPX, NMEA, KML, TCX, FIT, a layer of timed points, or a table with time, latitude and longitude columns.</source>
      <translation>Esto no es una traza GPS que PaveTrace pueda leer. Use GPX, NMEA, KML, TCX, FIT, una capa de puntos con hora o una tabla con columnas de hora, latitud y longitud.</translation>
    </message>
    <message>
      <source>This layer does not say how it was rated. Run Rate roads instead.</source>
      <translation>Esta capa no indica cómo se calificó. Ejecute Calificar vías.</translation>
    </message>
    <message>
      <source>This layer has no field for that. Bring it into a record.</source>
      <translation>Esta capa no tiene un campo para eso. Incorpórela a un registro.</translation>
    </message>
    <message>
      <source>This plan does not say whose prices it used; they may be PaveTrace's examples.</source>
      <translation>Este plan no dice qué precios usó; pueden ser los de ejemplo de PaveTrace.</translation>
    </message>
    <message>
      <source>This programme</source>
      <translation>Este programa</translation>
    </message>
    <message>
      <source>This record is of a simulated drive. Review its cracks, then plan and report from the PaveTrace menu. It is saved as {path}</source>
      <translation>Este registro es de un recorrido simulado. Revise sus grietas y después planifique y redacte el informe desde el menú PaveTrace. Está guardado como {path}</translation>
    </message>
    <message>
      <source>This screen is done.</source>
      <translation>Esta pantalla está terminada.</translation>
    </message>
    <message>
      <source>This video has no coverage to place a defect by.</source>
      <translation>Este vídeo no tiene cobertura con la que situar un defecto.</translation>
    </message>
    <message>
      <source>Those are the jobs that were not funded. Give the programme.</source>
      <translation>Esas son las obras no financiadas. Indique el programa.</translation>
    </message>
    <message>
      <source>Those jobs are planned for {year}, but the work is dated {day}. Check the year. If they were done early, select their blocks and give the treatment.</source>
      <translation>Esas obras están previstas para {year}, pero su fecha es {day}. Revise el año. Si se adelantaron, seleccione sus cuadras e indique el tratamiento.</translation>
    </message>
    <message>
      <source>Those of the programme.</source>
      <translation>Los del programa.</translation>
    </message>
    <message>
      <source>Those roads are a layer of the record itself. Leave the roads blank to keep its own.</source>
      <translation>Esas vías son una capa del propio registro. Deje las vías en blanco para conservar las suyas.</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>Hora</translation>
    </message>
    <message>
      <source>Time offset (s)</source>
      <translation>Desfase (s)</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>Título</translation>
    </message>
    <message>
      <source>To</source>
      <translation>Hasta</translation>
    </message>
    <message>
      <source>To (m)</source>
      <translation>Hasta (m)</translation>
    </message>
    <message>
      <source>To check</source>
      <translation>Por comprobar</translation>
    </message>
    <message>
      <source>To do</source>
      <translation>Pendiente</translation>
    </message>
    <message>
      <source>To street</source>
      <translation>Hasta la calle</translation>
    </message>
    <message>
      <source>Too dark</source>
      <translation>Demasiado oscuro</translation>
    </message>
    <message>
      <source>Too little contrast</source>
      <translation>Contraste insuficiente</translation>
    </message>
    <message>
      <source>Total</source>
      <translation>Total</translation>
    </message>
    <message>
      <source>Town record</source>
      <translation>Registro municipal</translation>
    </message>
    <message>
      <source>Track</source>
      <translation>Traza</translation>
    </message>
    <message>
      <source>Traffic or importance field</source>
      <translation>Campo de tráfico o importancia</translation>
    </message>
    <message>
      <source>Train a detector</source>
      <translation>Entrenar un detector</translation>
    </message>
    <message>
      <source>Train on at most {limit:,} images.</source>
      <translation>Entrene con {limit:,} imágenes como máximo.</translation>
    </message>
    <message>
      <source>Transverse crack</source>
      <translation>Grieta transversal</translation>
    </message>
    <message>
      <source>Treating the worst roads first would give no benefit within this budget.</source>
      <translation>Tratar primero las peores vías no daría ningún beneficio con este presupuesto.</translation>
    </message>
    <message>
      <source>Treatment</source>
      <translation>Tratamiento</translation>
    </message>
    <message>
      <source>Trivial answer</source>
      <translation>Respuesta trivial</translation>
    </message>
    <message>
      <source>True or 1 for concrete, setts or gravel: the rating is for asphalt.</source>
      <translation>Verdadero o 1 para hormigón, adoquín o grava: la calificación es para asfalto.</translation>
    </message>
    <message>
      <source>Try it on a sample drive</source>
      <translation>Probar con un recorrido de muestra</translation>
    </message>
    <message>
      <source>US (feet, square yards and miles)</source>
      <translation>De EE. UU. (pies, yardas cuadradas y millas)</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>Deshacer</translation>
    </message>
    <message>
      <source>Undo the learning</source>
      <translation>Deshacer el aprendizaje</translation>
    </message>
    <message>
      <source>Unit</source>
      <translation>Unidad</translation>
    </message>
    <message>
      <source>Units</source>
      <translation>Unidades</translation>
    </message>
    <message>
      <source>Units and currency</source>
      <translation>Unidades y moneda</translation>
    </message>
    <message>
      <source>Unpaved</source>
      <translation>Sin pavimentar</translation>
    </message>
    <message>
      <source>Unreviewed</source>
      <translation>Sin revisar</translation>
    </message>
    <message>
      <source>Update a record</source>
      <translation>Actualizar un registro</translation>
    </message>
    <message>
      <source>Update ratings</source>
      <translation>Actualizar calificaciones</translation>
    </message>
    <message>
      <source>Use nine sub-blocks</source>
      <translation>Usar nueve subbloques</translation>
    </message>
    <message>
      <source>Values that mean asphalt</source>
      <translation>Valores que significan asfalto</translation>
    </message>
    <message>
      <source>Video</source>
      <translation>Vídeo</translation>
    </message>
    <message>
      <source>Video start</source>
      <translation>Inicio del vídeo</translation>
    </message>
    <message>
      <source>Video start, as used</source>
      <translation>Inicio del vídeo utilizado</translation>
    </message>
    <message>
      <source>Video start: {time}</source>
      <translation>Inicio del vídeo: {time}</translation>
    </message>
    <message>
      <source>Video time (s)</source>
      <translation>Tiempo del vídeo (s)</translation>
    </message>
    <message>
      <source>Video time at the end (s)</source>
      <translation>Tiempo del vídeo al final (s)</translation>
    </message>
    <message>
      <source>View blocked</source>
      <translation>Vista tapada</translation>
    </message>
    <message>
      <source>Wet road, or drops, dirt or reflections on the glass</source>
      <translation>Calzada mojada, o gotas, suciedad o reflejos en el cristal</translation>
    </message>
    <message>
      <source>What could change a rating first</source>
      <translation>Primero lo que podría cambiar una calificación</translation>
    </message>
    <message>
      <source>What the crew is sent to do.</source>
      <translation>Lo que se envía a hacer a la cuadrilla.</translation>
    </message>
    <message>
      <source>What to change</source>
      <translation>Qué cambiar</translation>
    </message>
    <message>
      <source>When</source>
      <translation>Cuándo</translation>
    </message>
    <message>
      <source>Where</source>
      <translation>Dónde</translation>
    </message>
    <message>
      <source>Where is {name} now?</source>
      <translation>¿Dónde está ahora {name}?</translation>
    </message>
    <message>
      <source>Where the clock is right, the dots (video) follow the line (GPS).</source>
      <translation>Si el reloj es correcto, los puntos (vídeo) siguen la línea (GPS).</translation>
    </message>
    <message>
      <source>Which published method to fit.</source>
      <translation>Qué método publicado se ajusta.</translation>
    </message>
    <message>
      <source>Width (m)</source>
      <translation>Ancho (m)</translation>
    </message>
    <message>
      <source>Width unit</source>
      <translation>Unidad de ancho</translation>
    </message>
    <message>
      <source>With boxes.csv, COCO, Pascal VOC or YOLO files, or one folder per class.</source>
      <translation>Con boxes.csv, archivos COCO, Pascal VOC o YOLO, o una carpeta por clase.</translation>
    </message>
    <message>
      <source>With commas between them. Leave blank for the usual words, such as asphalt or AC.</source>
      <translation>Separados por comas. Déjelo en blanco para las palabras habituales, como asfalto o AC.</translation>
    </message>
    <message>
      <source>Within about {length}.</source>
      <translation>A unos {length} como mucho.</translation>
    </message>
    <message>
      <source>Without a record</source>
      <translation>Sin registro</translation>
    </message>
    <message>
      <source>Without this, the missing libraries are only listed.</source>
      <translation>Sin esto, solo se enumeran las bibliotecas que faltan.</translation>
    </message>
    <message>
      <source>Work</source>
      <translation>Trabajo</translation>
    </message>
    <message>
      <source>Work everything out again</source>
      <translation>Calcularlo todo de nuevo</translation>
    </message>
    <message>
      <source>Work in {year}</source>
      <translation>Obras de {year}</translation>
    </message>
    <message>
      <source>Work is planned in {years}, for {spent}. Those years' budgets come to {budget}.</source>
      <translation>Hay obras previstas en {years}, por {spent}. Los presupuestos de esos años suman {budget}.</translation>
    </message>
    <message>
      <source>Work list</source>
      <translation>Lista de trabajo</translation>
    </message>
    <message>
      <source>Work list, jobs or blocks</source>
      <translation>Lista de trabajo, obras o cuadras</translation>
    </message>
    <message>
      <source>Work list, {day}</source>
      <translation>Lista de trabajo, {day}</translation>
    </message>
    <message>
      <source>Work programme</source>
      <translation>Programa de obras</translation>
    </message>
    <message>
      <source>Worse</source>
      <translation>Peor</translation>
    </message>
    <message>
      <source>Worst first</source>
      <translation>Primero las peores</translation>
    </message>
    <message>
      <source>Worst mistakes</source>
      <translation>Peores errores</translation>
    </message>
    <message>
      <source>Worst places</source>
      <translation>Peores lugares</translation>
    </message>
    <message>
      <source>Write a report</source>
      <translation>Redactar un informe</translation>
    </message>
    <message>
      <source>Writes a PDF with a page for the council, the programme with its map and forecast, a strip chart of each road, the worst places with photographs, coverage and method; and the tables as a spreadsheet.</source>
      <translation>Escribe un PDF con una página para el pleno, el programa con su mapa y su previsión, un diagrama lineal de cada vía, los peores lugares con fotografías, la cobertura y el método; y las tablas en una hoja de cálculo.</translation>
    </message>
    <message>
      <source>Writes one page with the ratings, a street search, a photograph of each block and the programme by year. Put it on the town's web site, to be opened on any phone.</source>
      <translation>Escribe una página con las calificaciones, un buscador de calles, una fotografía de cada cuadra y el programa por años. Póngala en la web del municipio para abrirla en cualquier teléfono.</translation>
    </message>
    <message>
      <source>YOLO labels need their class names. Put classes.txt or data.yaml in the folder.</source>
      <translation>Las etiquetas YOLO necesitan los nombres de sus clases. Ponga classes.txt o data.yaml en la carpeta.</translation>
    </message>
    <message>
      <source>Year</source>
      <translation>Año</translation>
    </message>
    <message>
      <source>Years</source>
      <translation>Años</translation>
    </message>
    <message>
      <source>Yes, 1 or FT along the line; -1 or TF against it. The other way is not listed to drive.</source>
      <translation>Sí, 1 o FT en el sentido de la línea; -1 o TF en el contrario. El otro sentido no se lista como pendiente.</translation>
    </message>
    <message>
      <source>Your own model, in place of the bundled one.</source>
      <translation>Su propio modelo, en lugar del incluido.</translation>
    </message>
    <message>
      <source>Your price table</source>
      <translation>Su tabla de precios</translation>
    </message>
    <message>
      <source>a chapter between them is missing</source>
      <translation>falta un capítulo entre ellas</translation>
    </message>
    <message>
      <source>a rough guess from the footage, so set it if you know</source>
      <translation>una aproximación a partir de las imágenes; indíquelo si lo conoce</translation>
    </message>
    <message>
      <source>assumed and unconfirmed: the footage could not tell, so set it if you know</source>
      <translation>supuesto y sin confirmar: las imágenes no permiten saberlo, así que indíquelo si lo conoce</translation>
    </message>
    <message>
      <source>assumed from a lane 3.5 m wide: the footage could not confirm it</source>
      <translation>supuesto a partir de un carril de 3,5 m de ancho: las imágenes no han podido confirmarlo</translation>
    </message>
    <message>
      <source>confidence {value:.2f}</source>
      <translation>confianza {value:.2f}</translation>
    </message>
    <message>
      <source>crack sealing</source>
      <translation>sellado de fisuras</translation>
    </message>
    <message>
      <source>each</source>
      <translation>ud.</translation>
    </message>
    <message>
      <source>estimated from the footage</source>
      <translation>estimado a partir de las imágenes</translation>
    </message>
    <message>
      <source>fitted to {count:,} pairs of your ratings</source>
      <translation>ajustado a {count:,} pares de sus calificaciones</translation>
    </message>
    <message>
      <source>from the lens data in the file</source>
      <translation>según los datos del objetivo que hay en el archivo</translation>
    </message>
    <message>
      <source>from this camera's other drives</source>
      <translation>de otros recorridos de esta cámara</translation>
    </message>
    <message>
      <source>funded</source>
      <translation>financ.</translation>
    </message>
    <message>
      <source>given</source>
      <translation>indicado</translation>
    </message>
    <message>
      <source>microsurfacing</source>
      <translation>microaglomerado</translation>
    </message>
    <message>
      <source>mill and overlay</source>
      <translation>fresado y reposición</translation>
    </message>
    <message>
      <source>neither their names nor their tags tell when they began</source>
      <translation>ni sus nombres ni sus etiquetas dicen cuándo empezaron</translation>
    </message>
    <message>
      <source>no</source>
      <translation>no</translation>
    </message>
    <message>
      <source>no boxes</source>
      <translation>sin recuadros</translation>
    </message>
    <message>
      <source>not counted</source>
      <translation>no contado</translation>
    </message>
    <message>
      <source>patching</source>
      <translation>parcheo</translation>
    </message>
    <message>
      <source>pothole repair</source>
      <translation>reparación de baches</translation>
    </message>
    <message>
      <source>reconstruction</source>
      <translation>reconstrucción</translation>
    </message>
    <message>
      <source>seconds of video</source>
      <translation>segundos de vídeo</translation>
    </message>
    <message>
      <source>the default, until there are two surveys to fit</source>
      <translation>valor predeterminado, hasta que haya dos inspecciones a las que ajustarlo</translation>
    </message>
    <message>
      <source>their pictures differ in size</source>
      <translation>sus imágenes tienen distinto tamaño</translation>
    </message>
    <message>
      <source>they are 360-degree panoramas. Export a flat view of the road</source>
      <translation>son panorámicas de 360 grados. Exporte una vista plana de la vía</translation>
    </message>
    <message>
      <source>they are HEIC files. Export them as JPEG, with their location</source>
      <translation>son archivos HEIC. Expórtelas como JPEG, con su ubicación</translation>
    </message>
    <message>
      <source>they are damaged. Copy them again</source>
      <translation>están dañadas. Vuelva a copiarlas</translation>
    </message>
    <message>
      <source>they have no GPS position. Let the camera record its location</source>
      <translation>no tienen posición GPS. Permita que la cámara registre su ubicación</translation>
    </message>
    <message>
      <source>they overlap by {seconds:.0f} s</source>
      <translation>se solapan {seconds:.0f} s</translation>
    </message>
    <message>
      <source>waits</source>
      <translation>espera</translation>
    </message>
    <message>
      <source>yes</source>
      <translation>sí</translation>
    </message>
    <message>
      <source>{before} and {after} are separate recordings, because {reason}.</source>
      <translation>{before} y {after} son grabaciones distintas, porque {reason}.</translation>
    </message>
    <message>
      <source>{block}, {share:.0%} reviewed</source>
      <translation>{block}, {share:.0%} revisado</translation>
    </message>
    <message>
      <source>{budget} a year</source>
      <translation>{budget} al año</translation>
    </message>
    <message>
      <source>{count} clips are in the record already, surveyed with another model or other options. To survey them again, switch on RESURVEY.</source>
      <translation>{count} vídeos ya están en el registro, inspeccionados con otro modelo u otras opciones. Para inspeccionarlos de nuevo, active RESURVEY.</translation>
    </message>
    <message>
      <source>{count} cracks are from drives whose coverage was not given. Add those coverage layers.</source>
      <translation>{count} grietas son de recorridos cuya cobertura no se ha indicado. Añada esas capas de cobertura.</translation>
    </message>
    <message>
      <source>{count} cracks lie away from all the coverage and are not counted. Give the coverage of every drive that they came from.</source>
      <translation>{count} grietas quedan fuera de toda la cobertura y no se cuentan. Indique la cobertura de todos los recorridos de los que proceden.</translation>
    </message>
    <message>
      <source>{count} cracks were left out, since a defect beside them could not be placed in their frame. That needs the survey's coverage, and a finding on the same pass.</source>
      <translation>Se omitieron {count} grietas, porque un defecto contiguo no se pudo situar en su fotograma. Para ello hacen falta la cobertura de la inspección y un hallazgo en la misma pasada.</translation>
    </message>
    <message>
      <source>{count} defects are not on the roads given, and are left out.</source>
      <translation>{count} defectos no están en las vías indicadas y se omiten.</translation>
    </message>
    <message>
      <source>{count} drives are called {name}. Give the clip_id of the one to remove, from the drives layer.</source>
      <translation>{count} recorridos se llaman {name}. Indique el clip_id del que quiere quitar, según la capa de recorridos.</translation>
    </message>
    <message>
      <source>{count} photographs are left out: {reason}.</source>
      <translation>Se omiten {count} fotografías: {reason}.</translation>
    </message>
    <message>
      <source>{count} rows match no block and are left out: {names}</source>
      <translation>{count} filas no corresponden a ninguna cuadra y se omiten: {names}</translation>
    </message>
    <message>
      <source>{count} strips are left out of the mosaic, as their pictures are missing or damaged. Put the pictures folder back under its own name, or add those drives again with RESURVEY.</source>
      <translation>{count} franjas quedan fuera del mosaico porque sus imágenes faltan o están dañadas. Devuelva su nombre a la carpeta de imágenes, o añada de nuevo esos recorridos con RESURVEY.</translation>
    </message>
    <message>
      <source>{count} ticked defects are no longer in the record.</source>
      <translation>{count} defectos marcados ya no están en el registro.</translation>
    </message>
    <message>
      <source>{day} is in the future. Give the day that the work ended.</source>
      <translation>{day} es una fecha futura. Indique el día en que terminó la obra.</translation>
    </message>
    <message>
      <source>{defect} (count)</source>
      <translation>{defect} (número)</translation>
    </message>
    <message>
      <source>{done} of {total} of lane reviewed.</source>
      <translation>{done} de {total} de carril revisados.</translation>
    </message>
    <message>
      <source>{doubted} findings no longer count, and {promoted} candidates now do.</source>
      <translation>{doubted} hallazgos dejan de contar, y {promoted} candidatos pasan a contar.</translation>
    </message>
    <message>
      <source>{family}: from PCI 100 to 60 in {years:.0f} years, {basis}.</source>
      <translation>{family}: de PCI 100 a 60 en {years:.0f} años, {basis}.</translation>
    </message>
    <message>
      <source>{folder} must hold from 1 to {limit:,} videos (MP4, MOV, AVI, MKV, WebM or TS), or photographs with GPS positions.</source>
      <translation>{folder} debe contener entre 1 y {limit:,} vídeos (MP4, MOV, AVI, MKV, WebM o TS), o fotografías con posición GPS.</translation>
    </message>
    <message>
      <source>{funded} of {jobs} jobs are funded, for {cost}.</source>
      <translation>Se financian {funded} de {jobs} obras, por {cost}.</translation>
    </message>
    <message>
      <source>{name} cannot be forced in: it is also kept out, or its year is not one of the programme's.</source>
      <translation>No se puede imponer {name}: también está excluida, o su año no es del programa.</translation>
    </message>
    <message>
      <source>{name} exists, and a record is never overwritten. Choose a new name.</source>
      <translation>{name} ya existe, y un registro nunca se sobrescribe. Elija un nombre nuevo.</translation>
    </message>
    <message>
      <source>{name} has no rating, so it cannot be forced in. Give it one.</source>
      <translation>{name} no tiene calificación, así que no se puede imponer. Asígnele una.</translation>
    </message>
    <message>
      <source>{name} has no video frame that can be decoded. Choose the camera's original MP4, MOV, AVI, MKV, WebM or TS file, and check that it was copied whole.</source>
      <translation>{name} no tiene ningún fotograma que se pueda descodificar. Elija el archivo MP4, MOV, AVI, MKV, WebM o TS original de la cámara y compruebe que se copió entero.</translation>
    </message>
    <message>
      <source>{name} has too few keyframes to be read. Use the camera's original file.</source>
      <translation>{name} tiene muy pocos fotogramas clave para poder leerse. Use el archivo original de la cámara.</translation>
    </message>
    <message>
      <source>{name} holds {count} videos. Number {number} is surveyed, as the one that shows the road best.</source>
      <translation>{name} contiene {count} vídeos. Se inspecciona el número {number}, que es el que mejor muestra la vía.</translation>
    </message>
    <message>
      <source>{name} is a copy of {other}, and is left out.</source>
      <translation>{name} es una copia de {other} y se omite.</translation>
    </message>
    <message>
      <source>{name} is a later chapter, which may carry the first chapter's time. Put all the chapters in one folder, or set the video start (VIDEO_START).</source>
      <translation>{name} es un capítulo posterior, que puede llevar la hora del primero. Ponga todos los capítulos en una carpeta o indique el inicio del vídeo (VIDEO_START).</translation>
    </message>
    <message>
      <source>{name} is a photograph. Give its folder to Add drives.</source>
      <translation>{name} es una fotografía. Indique su carpeta en Añadir recorridos.</translation>
    </message>
    <message>
      <source>{name} is damaged at {time:.1f} s.</source>
      <translation>{name} está dañado en el segundo {time:.1f}.</translation>
    </message>
    <message>
      <source>{name} is damaged, or is not a GPS track. Export it again, as GPX if you can.</source>
      <translation>{name} está dañado o no es una traza GPS. Expórtelo de nuevo, a ser posible como GPX.</translation>
    </message>
    <message>
      <source>{name} is damaged: reading stopped at {stop:.1f} s of {total:.1f} s. Road in the unreadable part is not surveyed.</source>
      <translation>{name} está dañado: la lectura se detuvo en {stop:.1f} s de {total:.1f} s. La vía de la parte ilegible queda sin inspeccionar.</translation>
    </message>
    <message>
      <source>{name} is larger than 8K. Record at 1080p or 4K.</source>
      <translation>{name} supera 8K. Grabe a 1080p o 4K.</translation>
    </message>
    <message>
      <source>{name} is not a PaveTrace model file. Use one made by the train algorithm.</source>
      <translation>{name} no es un archivo de modelo de PaveTrace. Use uno creado con el algoritmo de entrenamiento.</translation>
    </message>
    <message>
      <source>{name} is not a PaveTrace record.</source>
      <translation>{name} no es un registro de PaveTrace.</translation>
    </message>
    <message>
      <source>{name} is not a PaveTrace record. Choose your record, or a name that no file has yet.</source>
      <translation>{name} no es un registro de PaveTrace. Elija su registro, o un nombre que ningún archivo tenga aún.</translation>
    </message>
    <message>
      <source>{name} is not a photograph with a GPS position.</source>
      <translation>{name} no es una fotografía con posición GPS.</translation>
    </message>
    <message>
      <source>{name} is not a readable image; skipped.</source>
      <translation>{name} no es una imagen legible; se omite.</translation>
    </message>
    <message>
      <source>{name} is not a valid COCO, Pascal VOC or YOLO file. Correct it.</source>
      <translation>{name} no es un archivo COCO, Pascal VOC o YOLO válido. Corríjalo.</translation>
    </message>
    <message>
      <source>{name} is not in the price table, so it is not known which defects it mends. Give your table (TREATMENTS), and a name from it.</source>
      <translation>{name} no está en la tabla de precios, así que no se sabe qué defectos repara. Indique su tabla (TREATMENTS) y un nombre que figure en ella.</translation>
    </message>
    <message>
      <source>{name} is not the video that was surveyed as {surveyed}.</source>
      <translation>{name} no es el vídeo que se inspeccionó como {surveyed}.</translation>
    </message>
    <message>
      <source>{name} is of the cabin, and is left out.</source>
      <translation>{name} es del habitáculo y se omite.</translation>
    </message>
    <message>
      <source>{name} is too large to be a PaveTrace model.</source>
      <translation>{name} es demasiado grande para ser un modelo de PaveTrace.</translation>
    </message>
    <message>
      <source>{name} needs the columns {columns}.</source>
      <translation>{name} necesita las columnas {columns}.</translation>
    </message>
    <message>
      <source>{name} was made by a newer PaveTrace. Update the plugin.</source>
      <translation>{name} se creó con un PaveTrace más reciente. Actualice el complemento.</translation>
    </message>
    <message>
      <source>{name} was not surveyed: {reason}</source>
      <translation>No se inspeccionó {name}: {reason}</translation>
    </message>
    <message>
      <source>{name}. Labelled: {truth}. Found: {found}.</source>
      <translation>{name}. Etiquetado: {truth}. Hallado: {found}.</translation>
    </message>
    <message>
      <source>{path} cannot be opened to see what would be lost with it. Close any program that is using it, or choose a new file.</source>
      <translation>No se puede abrir {path} para ver qué se perdería con él. Cierre cualquier programa que lo esté usando o elija un archivo nuevo.</translation>
    </message>
    <message>
      <source>{path} could not be written. Check that the disk has room.</source>
      <translation>No se pudo escribir {path}. Compruebe que hay espacio en el disco.</translation>
    </message>
    <message>
      <source>{path} does not exist. Check its name and its drive.</source>
      <translation>{path} no existe. Compruebe su nombre y su unidad.</translation>
    </message>
    <message>
      <source>{path} holds other layers, which would be lost. Choose a new file.</source>
      <translation>{path} contiene otras capas, que se perderían. Elija un archivo nuevo.</translation>
    </message>
    <message>
      <source>{path} is a folder, an input or another output. Give each output its own file.</source>
      <translation>{path} es una carpeta, una entrada u otra salida. Dé a cada salida su propio archivo.</translation>
    </message>
    <message>
      <source>{path} is a record, which results must not be saved into. Choose a new file.</source>
      <translation>{path} es un registro, en el que no deben guardarse resultados. Elija un archivo nuevo.</translation>
    </message>
    <message>
      <source>{path} is in use. Remove it from QGIS or close it, or choose another name.</source>
      <translation>{path} está en uso. Quítelo de QGIS o ciérrelo, o elija otro nombre.</translation>
    </message>
    <message>
      <source>{place}: "{text}" could be thousands or a decimal. Write it as {whole} or as {decimal}.</source>
      <translation>{place}: «{text}» puede ser de miles o un decimal. Escríbalo como {whole} o como {decimal}.</translation>
    </message>
    <message>
      <source>{place}: "{text}" is not a number. Write it like 12.5.</source>
      <translation>{place}: «{text}» no es un número. Escríbalo como 12.5.</translation>
    </message>
    <message>
      <source>{scenario} cannot pay for what is forced in, so it is left out.</source>
      <translation>{scenario} no cubre lo impuesto, así que se omite.</translation>
    </message>
    <message>
      <source>{scenario}: {budget} a year ends at PCI {pci}.</source>
      <translation>{scenario}: con {budget} al año se termina en un PCI de {pci}.</translation>
    </message>
    <message>
      <source>{seconds:.0f} s are missing between them</source>
      <translation>faltan {seconds:.0f} s entre ellas</translation>
    </message>
    <message>
      <source>{start} to {end}</source>
      <translation>de {start} a {end}</translation>
    </message>
    <message>
      <source>{value} was left out as the rating of {block}. A PCI is from 0 to 100.</source>
      <translation>Se ha omitido {value} como calificación de {block}. Un PCI va de 0 a 100.</translation>
    </message>
  </context>
</TS>
