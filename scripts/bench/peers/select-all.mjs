import Sqlite from 'better-sqlite3';

console.log(new Sqlite(process.argv[2]).prepare('select * from entries').all().length);
